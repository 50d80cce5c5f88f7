"""When the pins and marks in a note were written, and which ones it has lost."""

import os
import time
from collections import defaultdict
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from stilltrue.codebase.symbols import notation
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.git.log import FileBlob
from stilltrue.git.process import GitError
from stilltrue.note_history.log import NoteLogs
from stilltrue.vault.anchors import Anchor, read_anchors
from stilltrue.vault.note import Note, parse_note
from stilltrue.vault.stamps import Stamp
from stilltrue.vault.vault import Vault

_MOST_VERSIONS = 50
_CHECKOUT_SECONDS = 60

_Name = tuple[str, str, tuple[str, ...]]  # what all spellings of an anchor share


class _Edit(NamedTuple):
    """What one commit did to a note."""

    authored: int
    before: FileBlob | None
    after: FileBlob | None


class StampHistory:
    """Git is asked only if a note needs it."""

    def __init__(self, vault: Vault) -> None:
        self._vault, self._logs = vault, NoteLogs(vault)
        self._data = lru_cache(_MOST_VERSIONS)(self._read)  # a note's anchors ask one after another
        self._anchors = lru_cache(_MOST_VERSIONS)(self._named_anchors)
        self._uncommitted = cache(lambda log: log.uncommitted())
        self._pinned: dict[str, set[str]] = {}
        self._written: dict[tuple[str, Stamp | str], float] = {}

    def _edits(self, note: Note) -> list[_Edit]:
        """The latest commits to the note, under its earlier names too. Newest first."""
        log = self._logs.of(note.path)
        try:
            changes = list(islice(log.changes_of(note.path, slow_moves=True), _MOST_VERSIONS)) if log else []
        except GitError:
            return []
        return [
            _Edit(commit.authored, next(iter(before), None), FileBlob(path, blob) if blob else None)
            for commit, (path, blob, before) in changes
        ]

    def _read(self, path: str, version: FileBlob | None) -> bytes:
        """A version of the note that is now at `path`."""
        log = self._logs.of(path)
        return (log and version and log.read(version)) or b""

    def _named_anchors(self, path: str, version: FileBlob | None) -> dict[_Name, list[Anchor]]:
        named, data, present = defaultdict(list), self._data(path, version), self._vault.note(path)
        for anchor in read_anchors(
            present if data == present.data else parse_note("", data, self._vault.cache)
        ):
            named[_name_of(anchor)].append(anchor)
        return dict(named)

    def lost_stamps(self, note: Note, anchor: Anchor) -> Anchor:
        """The anchor with the `pin` and `pending` that it last had, as when an agent rewrote the note."""
        for edit in self._edits(note):
            anchors = self._anchors(note.path, edit.after)
            namesakes = anchors.get(_name_of(anchor), [])
            same = [other for other in namesakes if other.check == anchor.check][:1]
            same = same or [other for other in namesakes if _may_be_respelled(other, anchor)]
            if len(same) == 1 and (same[0].pin or same[0].pending):
                return anchor._replace(pin=same[0].pin, pending=same[0].pending)
            if anchors and not same:
                break  # it was added after this version, so any older pin was given up on purpose
        return anchor

    def pinned_checks(self, note: Note) -> set[str]:
        """The `check` of each anchor of the note that has a pin."""
        if note.path not in self._pinned:
            self._pinned[note.path] = {anchor.check for anchor in read_anchors(note) if anchor.pin}
        return self._pinned[note.path]

    def modified(self, note: Note) -> float:
        """When the note's file was last written."""
        try:
            return os.stat(f"{self._vault.root}/{note.path}").st_mtime  # noqa: PTH116
        except OSError:
            return time.time()

    def written_by(self, note: Note, stamp: Stamp | str) -> float:
        """A time by which the stamp had been written. Later edits and checkouts reset the file's own."""
        if (note.path, stamp) not in self._written:
            text = str(stamp).encode()
            # A rebased commit keeps its date but takes on its new parent's lines, so it must have added it.
            times = (
                edit.authored + 1
                for edit in self._edits(note)
                if text in self._data(note.path, edit.after)
                and text not in self._data(note.path, edit.before)
            )
            self._written[note.path, stamp] = min([self.modified(note), *times])
        return self._written[note.path, stamp]

    def has_dropped(self, note: Note, words: list[str], line: str, since: float) -> bool:
        """Whether a commit after that time took these words out of the note, and left this line in."""
        for edit in (each for each in self._edits(note) if each.authored + 1 > since):
            old, new = self._data(note.path, edit.before), self._data(note.path, edit.after)
            had, has = (all(word.encode() in data for word in words) for data in (old, new))
            if had and not has and line.encode() in new:
                return True
        return False

    def written_elsewhere(self, note: Note) -> float | None:
        """When the note was last committed, if git put it here some time after that."""
        authored = max((edit.authored for edit in self._edits(note)), default=None)
        if authored is None or self.modified(note) < authored + _CHECKOUT_SECONDS:
            return None
        return None if note.path in self._uncommitted(self._logs.of(note.path)) else authored


def _names(anchor: Anchor) -> tuple[str, ...]:
    """The symbol's own name, then its owners'."""
    try:
        return tuple(reversed(notation.read(anchor.symbol).names)) if anchor.symbol else ()
    except TextError:
        return ()


def _name_of(anchor: Anchor) -> _Name:
    return repo_key(anchor.repo), anchor.path, _names(anchor)[:1]


def _may_be_respelled(old: Anchor, new: Anchor) -> bool:
    """The pin's own check then decides whether both spellings mean one symbol."""
    pairs = list(zip(_names(old), _names(new), strict=False))
    return bool(pairs) and all(one == other for one, other in pairs)
