"""One edit of one file, and what it did to the code that an anchor names."""

from contextlib import suppress
from typing import Any

from stilltrue.claude.event import Event
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import FILE, CommitSnapshot, Entry, Snapshot
from stilltrue.codebase.tracking.sighting import AmbiguousError
from stilltrue.errors import TextError
from stilltrue.vault.anchors import Anchor
from stilltrue.verdicts.difference import ADDED, difference
from stilltrue.verdicts.findings import CODE_CHANGED, SYMBOL_MISSING, is_same_code
from stilltrue.verdicts.indexed import needs_index
from stilltrue.verdicts.pins import sighted

CHANGED = "changed"
_EFFECTS = {ADDED: ADDED, CODE_CHANGED: CHANGED, SYMBOL_MISSING: "removed or renamed"}


class _Version(Snapshot):
    """One file as some text, or as absent."""

    def __init__(self, repo: Repo, path: str, text: str | None) -> None:
        super().__init__(repo.git, repo.sources)
        self._path = path
        self._data = (text or "").removeprefix("\ufeff").replace("\r\n", "\n").encode(errors="replace")
        # Under git's name for it, a committed version that any command has parsed is not parsed again.
        self._entry = None if text is None else Entry(FILE, repo.git.blob_id(self._data))

    def entry(self, path: str) -> Entry | None:
        return self._entry if path == self._path else None

    def files(self, folder: str = ".") -> list[str]:
        return []

    def _compare(self, base: CommitSnapshot) -> list[str]:
        return [self._path]

    def _read(self, path: str, blob: str) -> bytes:
        return self._data


class Edit:
    """Claude Code usually sends the file as it was. Failing that the edit is undone, if only one way can."""

    def __init__(self, repo: Repo, path: str, event: Event) -> None:
        self._repo, self._path = repo, path
        source = repo.worktree and repo.worktree.source(path)
        text = source.data.decode(errors="replace").replace("\r\n", "\n") if source else None
        self._after = _Version(repo, path, text)
        original = event.tool_response.get("originalFile")
        self._before: Snapshot | None = None
        self._is_certain = True
        if event.tool_response.get("type") == "create":
            self._before = _Version(repo, path, None)
        elif isinstance(original, str):
            self._before = _Version(repo, path, original)
        elif text is not None and (undone := _undone(text, event.tool_input)):
            self._before, self._is_certain = _Version(repo, path, undone[0]), undone[1]

    def effect_on(self, anchor: Anchor) -> str | None:
        """None if the anchor's code is the same, as far as the anchor watches it, or cannot be read now."""
        if anchor.path != self._path:  # a folder, which the file stands for
            if anchor.watch == "exists":
                return None
            anchor = Anchor(anchor.repo, self._path, watch=anchor.watch)
        if self._before:
            with suppress(TextError, AmbiguousError):  # such as a syntax error that this edit mended
                effect = self._effect(anchor, self._before)
                if self._is_certain or not effect or needs_index(anchor):
                    return effect
        with suppress(TextError, AmbiguousError):
            stamps = [stamp for stamp in (anchor.pin, anchor.seen, anchor.pending) if stamp]
            if stamps and not needs_index(anchor) and (now := sighted(self._after, anchor)):
                return None if any(is_same_code(anchor, stamp, now) for stamp in stamps) else CHANGED
            return self._effect(anchor, self._repo.at("HEAD") or _Version(self._repo, self._path, None))
        return None

    def _effect(self, anchor: Anchor, before: Snapshot) -> str | None:
        return _EFFECTS.get(difference(anchor, self._repo, before, self._after, follows=False).verdict)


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
