"""What one call of a tool did to the files of one repo."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from stilltrue.claude.event import Event
from stilltrue.claude.written import commit_before
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import FILE, CommitSnapshot, Entry, Snapshot
from stilltrue.codebase.symbols.parsing import MAX_SOURCE_BYTES
from stilltrue.codebase.symbols.sources import SourceFile
from stilltrue.codebase.tracking.location import AmbiguousError, locate
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.prose.touched import has_changed
from stilltrue.vault.anchors import Anchor


class EditedFiles(CommitSnapshot):
    """The working tree, with the edited files as they were at one moment. It stands in for a commit."""

    def __init__(self, repo: Repo, paths: list[str], read: Callable[[str], bytes | None]) -> None:
        Snapshot.__init__(self, repo.git, repo.sources, repo.first_commit)
        self._rest = repo.worktree
        self._paths, self._load, self.data = paths, read, cache(self._data)

    def _data(self, path: str) -> bytes | None:
        data = self._load(path) if path in self._paths else None
        return data and data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")

    def entry(self, path: str) -> Entry | None:
        if path not in self._paths:
            return self._rest.entry(path) if self._rest else None
        if (data := self.data(path)) is None:
            return None
        # Under git's name for it, a committed version that any command has parsed is not parsed again.
        return Entry(
            FILE, hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
        )

    def files(self, folder: str = ".") -> list[str]:
        rest = (path for path in (self._rest.files(folder) if self._rest else ()) if path not in self._paths)
        below = (path for path in self._paths if folder == "." or path.startswith(f"{folder}/"))
        return [*rest, *filter(self.entry, below)]

    def source(self, path: str) -> SourceFile | None:
        return self._rest.source(path) if self._rest and path not in self._paths else super().source(path)

    def _compare(self, base: CommitSnapshot) -> list[str]:
        return self._paths

    def _read(self, path: str, blob: str) -> bytes:
        return self.data(path) or b""


class ToolEdit:
    """Claude Code usually sends the file as it was. Failing that the edit is undone, if only one way can.

    A shell command is held against the last commit before it.
    """

    def __init__(self, repo: Repo, paths: list[str], event: Event, since: float | None) -> None:
        self.repo, self.paths, self._since = repo, paths, since
        self.after = EditedFiles(repo, paths, self._on_disk)
        self.committed = self.before = EditedFiles(repo, paths, self._in_git)
        self.is_certain = since is not None
        self.changed_lines = cache(self._changed_lines)
        if since is None and (known := self._original(event)):
            original, self.is_certain = known
            self.before = EditedFiles(repo, paths, lambda _: original)

    def _original(self, event: Event) -> tuple[bytes | None, bool] | None:
        if event.tool_response.get("type") == "create":
            return None, True
        if isinstance(sent := event.tool_response.get("originalFile"), str):
            return sent.encode(errors="replace"), True
        with suppress(TextError):
            text = (self.after.data(self.paths[0]) or b"").decode(errors="replace")
            if undone := _undone(text, event.tool_input):
                return undone[0].encode(errors="replace"), undone[1]
        return None

    def _on_disk(self, path: str) -> bytes | None:
        file = self.repo.root / path
        if not file.is_file():
            return None
        if file.stat().st_size > MAX_SOURCE_BYTES:
            raise TextError("the file is too large to read")
        return file.read_bytes()

    @cached_property
    def _base(self) -> str:
        return "HEAD" if self._since is None else commit_before(self.repo.location, self._since)

    def _in_git(self, path: str) -> bytes | None:
        try:
            return self.repo.git.run("cat-file", "blob", f"{self._base}:{path}")
        except GitError:
            return None

    def spares(self, anchor: Anchor) -> bool:
        """True if its symbol is plainly as it was."""
        with suppress(TextError, AmbiguousError):
            is_plain = self.is_certain and anchor.symbol and not anchor.scip
            before = locate(self.before, anchor.path, anchor.symbol) if is_plain else None
            return bool(before and before.symbol and not has_changed(before, self.after))
        return False

    def _changed_lines(self, path: str) -> tuple[list[str], list[str]]:
        """Those that went and those that came, wherever in the file."""
        old, new = (
            dict.fromkeys(map(str.strip, (side.data(path) or b"").decode(errors="replace").split("\n")))
            for side in (self.before, self.after)
        )
        return [line for line in old if line not in new], [line for line in new if line not in old]


def _undone(text: str, tool_input: dict[str, Any]) -> tuple[str, bool] | None:
    """The text with the replacements taken back wherever they may have been, and whether that is exact."""
    steps, is_exact = tool_input.get("edits") or [tool_input], True
    for step in reversed(steps if isinstance(steps, list) else [None]):
        old, new = (step.get(key) if isinstance(step, dict) else None for key in ("old_string", "new_string"))
        if not isinstance(old, str) or not isinstance(new, str) or new in ("", old) or new not in text:
            return None
        is_exact = is_exact and text.count(new) == 1
        text = text.replace(new, old)
    return text, is_exact
