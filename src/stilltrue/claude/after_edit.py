"""After an edit: the notes anchored to the code that it changed, each told once."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from stilltrue.actions.agent_checkout import has_pinned_history, is_listed
from stilltrue.cache import digest
from stilltrue.claude.event import MOST_CHARACTERS, Event, Reply, fitting, one_line
from stilltrue.codebase.repos.clones import take_anchored_name
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key, state_folder
from stilltrue.errors import TextError
from stilltrue.paths import real_path
from stilltrue.vault.anchors import Anchor, normal_path, read_anchors
from stilltrue.vault.note import MAX_NOTE_BYTES, RETIRED_STATUSES, Note
from stilltrue.vault.vault import Vault
from stilltrue.wording import counted
from stilltrue.workspace import Workspace

_MOST_NOTES = 20
_REMEMBERED_SECONDS = 30 * 24 * 3600
_OUTLOOK = (
    "Once the change reaches the default branch, a note that has not been reviewed against it goes stale. "
    "The stilltrue tool `diff`, with `worktree`, shows the change under a note."
)


def after_edit(workspace: Workspace, event: Event) -> Reply:
    named = event.tool_input.get("file_path")
    is_path = isinstance(named, str) and named and "\0" not in named
    file = real_path(event.cwd / str(named)) if is_path else None
    listed = file is not None and is_listed(workspace.repos, file.parent)
    repo = file and workspace.repos.around(file.parent)
    if not file or not repo:
        return Reply("", "The edit was in no repo.")
    path = normal_path(file.relative_to(repo.root.resolve()).as_posix())
    silence = Reply("", f"Nothing new to tell about {path}.")
    told, own_name = _Told(event.listener), repo.name
    watching = [pair for pair in _watching(workspace.vault, repo, path) if not told.has(pair[0].path)]
    if not watching:
        return silence
    is_known = listed and repo.name == own_name
    if not is_known and has_pinned_history(repo, (note for note, _ in watching)) is False:
        return silence

    from stilltrue.claude.edit import Edit

    try:
        edit = Edit(repo, path, event)
    except TextError:
        return silence
    entries = {}
    for note, anchors in watching:
        if effects := [_said(anchor, effect) for anchor in anchors if (effect := edit.effect_on(anchor))]:
            entries[note.path] = _entry(note, effects)
    count = len(fitting([*entries.values()][:_MOST_NOTES], MOST_CHARACTERS * 3 // 4))
    shown = [entries[note] for note in [*entries][:count] if told.claim(note)]
    if not shown:
        return silence
    vault = one_line(str(workspace.root), 300)
    heading = f"The edit of {one_line(path, 300)} changed code that these notes in {vault} describe:"
    more = [f"- and {len(entries) - count:,} more"] if count < len(entries) else []
    return Reply(
        "\n".join([heading, *shown, *more, _OUTLOOK]), f"Told of {counted(len(shown), 'note')} on {path}."
    )


def _said(anchor: Anchor, effect: str) -> str:
    return f"`{anchor.symbol}` was {effect}" if anchor.symbol else f"{anchor.path} changed"


def _entry(note: Note, effects: list[str]) -> str:
    kind = one_line(f"{note.status} {note.type}", 40)
    title = "" if note.title == note.name else f', "{one_line(note.title, 120)}"'
    return f"- {one_line(note.path, 300)} ({kind}{title}): {one_line('; '.join(dict.fromkeys(effects)))}"


def _watching(vault: Vault, repo: Repo, path: str) -> list[tuple[Note, list[Anchor]]]:
    """Each live note's anchors on the file, or on a folder that holds it."""

    def covers(anchor: Anchor) -> bool:
        inside = not anchor.symbol and (anchor.path == "." or path.startswith(f"{anchor.path}/"))
        return not anchor.fault and anchor.watch != "none" and (anchor.path == path or inside)

    by_repo: dict[str, dict[str, list[Anchor]]] = {}
    for note in map(vault.note, _mentioning(vault, path)):
        for anchor in filter(covers, read_anchors(note)) if note.status not in RETIRED_STATUSES else ():
            by_repo.setdefault(repo_key(anchor.repo), {}).setdefault(note.path, []).append(anchor)
    take_anchored_name(repo, vault.config, lambda name: repo_key(name) in by_repo)
    return [(vault.note(note), anchors) for note, anchors in by_repo.get(repo_key(repo.name), {}).items()]


def _mentioning(vault: Vault, path: str) -> Iterator[str]:
    """The notes worth parsing: their bytes hold what may be this path, or a folder above it."""
    if not re.fullmatch(r"[\w./@+-]+", path, re.ASCII):  # YAML has several ways to write the others
        yield from vault.managed_paths
        return
    first, *rest = (re.escape(name.encode()) for name in path.split("/"))
    deeper = b"".join(rb"(?:[/\\]+" + name for name in rest) + b")?" * len(rest)
    # Two patterns: a search that starts with plain text is many times faster than an alternation.
    spelled_out = re.compile(first + deeper + rb"""[/\\]*(?:[\s"'`,:#\]}]|$)""")
    with_dots = re.compile(rb"""\.(?<=[\s"'`:/\\]\.)""")  # the repo's root, `a/./b` or `a/../b`
    for note in vault.managed_paths:
        with suppress(OSError):
            data = vault.read(note, MAX_NOTE_BYTES) or b""
            properties = data.partition(b"\n---\n")[0]
            if spelled_out.search(properties) or with_dots.search(properties):
                yield note


class _Told:
    """One empty file for each note that a session was told of. Its hooks may run side by side."""

    def __init__(self, listener: str) -> None:
        self._folder = state_folder() / "told" / digest(listener, digits=16) if listener else None

    def has(self, note: str) -> bool:
        return self._folder is not None and (self._folder / digest(note, digits=16)).exists()

    def claim(self, note: str) -> bool:
        """False if another hook was first. Where nothing can be kept, a note is told again."""
        if self._folder is None:
            return True
        with suppress(OSError):
            if not self._folder.exists():
                self._folder.mkdir(parents=True, exist_ok=True)
                _forget_old_sessions(self._folder.parent)
        try:
            (self._folder / digest(note, digits=16)).touch(exist_ok=False)
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True


def _forget_old_sessions(folder: Path) -> None:
    import shutil

    for session in folder.iterdir():
        if time.time() - session.stat().st_mtime > _REMEMBERED_SECONDS:
            shutil.rmtree(session, ignore_errors=True)
