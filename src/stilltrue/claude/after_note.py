"""After a note is written as a file: the names and paths in it that its repo lacks."""

from pathlib import Path

from stilltrue.actions.agent_checkout import is_listed
from stilltrue.authoring.unknown import unknown_in
from stilltrue.claude.event import MOST_CHARACTERS, Event, fitting, one_line
from stilltrue.claude.memory import Memory
from stilltrue.workspace import Workspace

_MOST_NOTES, _MOST_NAMES = 3, 10


def after_notes(workspace: Workspace, event: Event, files: list[Path], memory: Memory) -> list[str]:
    """What a note held before this edit is not the agent's doing."""
    vault, repos, lines = workspace.vault, workspace.repos, []
    here = repos.around(event.cwd) if is_listed(repos, event.cwd) else None
    original, added = event.tool_response.get("originalFile"), event.tool_input.get("new_string")
    paths = [file.relative_to(workspace.root).as_posix() for file in files]
    for path in [path for path in paths if path in vault.managed_paths][:_MOST_NOTES]:

        def is_new(text: str, path: str = path) -> bool:
            is_old = (
                text in original
                if isinstance(original, str)
                else isinstance(added, str) and text not in added
            )
            return not is_old and not memory.has_told(f"{path}\0{text}")

        for unknown in unknown_in(workspace, vault.note(path), here, is_new):
            lines.append(
                (
                    f"{path}\0{unknown.text}",
                    f"- {one_line(path, 300)}:{unknown.line}: {one_line(str(unknown), 400)}",
                )
            )
    count = len(fitting([line for _, line in lines[:_MOST_NAMES]], MOST_CHARACTERS // 2))
    shown = [line for fact, line in lines[:count] if memory.claim(fact)]
    more = [f"- and {len(lines) - count:,} more"] if count < len(lines) else []
    return ["The note names what the code does not have:", *shown, *more] if shown else []
