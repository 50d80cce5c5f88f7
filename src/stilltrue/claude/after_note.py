"""After a note is written as a file: the names and paths in it that its repo lacks."""

from collections.abc import Callable
from pathlib import Path

from stilltrue.actions.agent_checkout import is_listed
from stilltrue.authoring.unknown import unknown_in
from stilltrue.claude.event import MOST_CHARACTERS, Event, fitting, one_line
from stilltrue.claude.memory import Memory
from stilltrue.vault.vault import Vault
from stilltrue.workspace import Workspace

_MOST_NOTES, _MOST_NAMES = 3, 10


def after_notes(workspace: Workspace, event: Event, files: list[Path], memory: Memory) -> list[str]:
    vault, repos = workspace.vault, workspace.repos
    here = repos.around(event.cwd) if is_listed(repos, event.cwd) else None
    paths = [file.relative_to(workspace.root).as_posix() for file in files]
    lines = {
        f"{path}\0{each.text}": f"- {one_line(path, 300)}:{each.line}: {one_line(str(each), 400)}"
        for path in [path for path in paths if path in vault.managed_paths][:_MOST_NOTES]
        for each in unknown_in(workspace, vault.note(path), here, _is_new(vault, path, event))
    }
    facts = [fact for fact in lines if not memory.has_told(fact)]
    count = len(fitting([lines[fact] for fact in facts[:_MOST_NAMES]], MOST_CHARACTERS // 2))
    shown = [lines[fact] for fact in facts[:count] if memory.claim(fact)]
    more = [f"- and {len(facts) - count:,} more"] if count < len(facts) else []
    return ["The note names what the code does not have:", *shown, *more] if shown else []


def _is_new(vault: Vault, path: str, event: Event) -> Callable[[str], bool]:
    """What the note held before this edit is not the agent's doing."""
    original, added = event.tool_response.get("originalFile"), event.tool_input.get("new_string")
    if not isinstance(original, str):
        if isinstance(added, str):
            return lambda text: text in added
        checkout = None if event.tool_response.get("type") == "create" else vault.checkout
        original = (checkout and checkout.git.ask("cat-file", "blob", f"HEAD:./{path}")) or ""
    return lambda text: not any(f"{lead}{text}{end}" in original for lead in "` " for end in "` .,\n")
