"""What the vault's git history knows about a note's stamps."""

import os
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import dropwhile, islice

from stilltrue.codebase.symbols import notation
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.git.checkout import CommittedFile
from stilltrue.git.process import GitError
from stilltrue.vault.anchors import Anchor, read_anchors
from stilltrue.vault.note import Note, parse_note
from stilltrue.vault.stamps import Stamp
from stilltrue.vault.vault import Vault

_MOST_VERSIONS = 50
_CHECKOUT_SECONDS = 60
_KEPT_PERCENT = 50

_Name = tuple[str, str, tuple[str, ...]]  # what all spellings of an anchor share


class NoteHistory:
    """Git is asked once, for all of `paths`, and only if one of them needs it."""

    def __init__(self, vault: Vault, paths: Collection[str]) -> None:
        self._vault, self._checkout, self._paths = vault, vault.checkout, paths
        self._data = lru_cache(_MOST_VERSIONS)(self._blob)  # a note's anchors ask one after another
        self._present: dict[str | None, Note] = {}  # by blob: most notes are as they were committed
        self._anchors = lru_cache(_MOST_VERSIONS)(self._named_anchors)
        self._pinned: dict[str, set[str]] = {}
        self._written: dict[tuple[str, Stamp | str], float] = {}

    @cached_property
    def _versions(self) -> dict[str, list[CommittedFile]]:
        try:
            return self._checkout.versions(set(self._paths)) if self._checkout else {}
        except GitError:
            return {}

    @cached_property
    def _uncommitted(self) -> Collection[str]:
        return self._checkout.uncommitted() if self._checkout else ()

    @cached_property
    def _renames(self) -> dict[str, tuple[str, list[CommittedFile]]]:
        """For each path that a rename gave: the name before, and the versions under that name."""
        if not self._checkout:
            return {}
        with suppress(GitError):
            log = self._checkout.log("--diff-filter=R", self._checkout.tip, renames=_KEPT_PERCENT)
            moves = {
                change.path: (change.before[0].path, commit.id)
                for commit in reversed(list(log))
                for change in commit.changes
            }
            versions = self._checkout.versions({old for old, _ in moves.values()})
            return {new: (old, _from(commit, versions.get(old, []))) for new, (old, commit) in moves.items()}
        return {}

    def _lineage(self, path: str) -> Iterator[CommittedFile]:
        """Its versions, and then those under its earlier names. Names may go round, so take only some."""
        versions = self._versions.get(path, [])
        while versions:
            yield from versions
            path, versions = self._renames.get(path, ("", []))

    def _blob(self, blob: str | None) -> bytes:
        return (self._checkout and self._checkout.read(blob)) or b""

    def _named_anchors(self, blob: str | None) -> dict[_Name, list[Anchor]]:
        named = defaultdict(list)
        note = self._present.get(blob) or parse_note("", self._data(blob), self._vault.cache)
        for anchor in read_anchors(note):
            named[_name_of(anchor)].append(anchor)
        return dict(named)

    def lost_stamps(self, note: Note, anchor: Anchor) -> Anchor:
        """The anchor with the `pin` and `pending` that it last had, as when an agent rewrote the note."""
        if self._checkout and note not in self._present.values():
            self._present = {self._checkout.git.blob_id(note.data): note}
        for version in islice(self._lineage(note.path), _MOST_VERSIONS):
            anchors = self._anchors(version.blob)
            namesakes = anchors.get(_name_of(anchor), [])
            same = [other for other in namesakes if other.check == anchor.check][:1]
            same = same or [other for other in namesakes if _may_be_respelled(other, anchor)]
            if len(same) == 1 and (same[0].pin or same[0].pending):
                return anchor._replace(pin=same[0].pin, pending=same[0].pending)
            if anchors and not same:
                break  # it was added after this version, so any older pin was given up on purpose
        return anchor

    def pinned_checks(self, note: Note) -> set[str]:
        if note.path not in self._pinned:
            self._pinned[note.path] = {anchor.check for anchor in read_anchors(note) if anchor.pin}
        return self._pinned[note.path]

    def modified(self, note: Note) -> float:
        try:
            return os.stat(f"{self._vault.root}/{note.path}").st_mtime  # noqa: PTH116
        except OSError:
            return time.time()

    def written_by(self, note: Note, stamp: Stamp | str) -> float:
        """A time by which the stamp had been written. Later edits and checkouts reset the file's own."""
        if (note.path, stamp) not in self._written:
            text, versions = str(stamp).encode(), self._versions.get(note.path, [])[:_MOST_VERSIONS]
            # A rebased commit keeps its date but takes on its new parent's lines, so it must have added it.
            times = (
                version.authored + 1
                for version in versions
                if text in self._data(version.blob) and text not in self._data(version.parent_blob)
            )
            self._written[note.path, stamp] = min([self.modified(note), *times])
        return self._written[note.path, stamp]

    def has_dropped(self, note: Note, words: list[str], line: str, since: float) -> bool:
        """Whether a commit after that time took these words out of the note, and left this line in."""
        versions = self._versions.get(note.path, [])[:_MOST_VERSIONS]
        for version in (each for each in versions if each.authored + 1 > since):
            old, new = self._data(version.parent_blob), self._data(version.blob)
            had, has = (all(word.encode() in data for word in words) for data in (old, new))
            if had and not has and line.encode() in new:
                return True
        return False

    def written_elsewhere(self, note: Note) -> float | None:
        """When the note was last committed, if git put it here some time after that."""
        authored = max((version.authored for version in self._versions.get(note.path, ())), default=None)
        if authored is None or self.modified(note) < authored + _CHECKOUT_SECONDS:
            return None
        return None if note.path in self._uncommitted else authored


def _from(commit: str, versions: list[CommittedFile]) -> list[CommittedFile]:
    return list(dropwhile(lambda version: version.commit != commit, versions))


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
