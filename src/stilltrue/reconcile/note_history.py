"""What the vault's git history knows about a note's stamps."""

import time
from collections.abc import Collection, Iterator
from functools import cached_property

from stilltrue.git import GitError
from stilltrue.reconcile.marks import is_flagged, is_reviewed
from stilltrue.vault.anchors import Anchor, read_anchors
from stilltrue.vault.checkout import Checkout, Version
from stilltrue.vault.note import Note, parse_note
from stilltrue.vault.stamps import Stamp
from stilltrue.vault.vault import Vault

_MOST_VERSIONS = 50
_SYNC_DELAY_SECONDS = 3600


class NoteHistory:
    """Git is asked once, for all of `paths`, and only if one of them needs it."""

    def __init__(self, vault: Vault, paths: Collection[str]) -> None:
        self._vault, self._paths = vault, paths

    @cached_property
    def _checkout(self) -> Checkout | None:
        return Checkout.around(self._vault.root)

    @cached_property
    def _versions(self) -> dict[str, list[Version]]:
        try:
            return self._checkout.versions(set(self._paths)) if self._checkout else {}
        except GitError:
            return {}

    @cached_property
    def _uncommitted(self) -> Collection[str]:
        return self._checkout.uncommitted() if self._checkout else ()

    def _earlier(self, note: Note) -> Iterator[tuple[Version, Note]]:
        for version in self._versions.get(note.path, [])[:_MOST_VERSIONS]:
            data = self._checkout and self._checkout.read(version.blob)
            earlier = note if data == note.data else parse_note(note.path, data or b"", self._vault.cache)
            if data and not earlier.problem:
                yield version, earlier

    def _is_committed(self, note: Note) -> bool:
        return bool(self._versions.get(note.path)) and note.path not in self._uncommitted

    def lost_stamps(self, note: Note, anchor: Anchor) -> Anchor:
        """The anchor with the `pin` and `pending` that it last had, as when an agent rewrote the note."""
        for _, earlier in self._earlier(note):
            anchors = read_anchors(earlier)
            same = [other for other in anchors if other.check == anchor.check]
            same = same or [other for other in anchors if _may_be_respelled(other, anchor)]
            if len(same) == 1 and (same[0].pin or same[0].pending):
                return anchor._replace(pin=same[0].pin, pending=same[0].pending)
            if anchors and not same:
                break  # it was added after this version, so any older pin was given up on purpose
        return anchor

    def modified(self, note: Note) -> float:
        try:
            return (self._vault.root / note.path).stat().st_mtime
        except OSError:
            return time.time()

    def written_by(self, note: Note) -> float:
        """A time by which the note's stamps had been written. A checkout resets the file's own."""
        modified = self.modified(note)
        if not self._is_committed(note):
            return modified
        return min(modified, max(version.authored for version in self._versions[note.path]) + 1)

    def reported(self, note: Note, anchor: Anchor) -> Stamp | None:
        """The `seen` that the reviewer had in front of them.

        Git merges a tick from one machine with a newer report from another, line by line.
        """
        if not self._is_committed(note):
            return anchor.seen
        versions = list(self._earlier(note))
        tick = next((index for index, (_, earlier) in enumerate(versions) if is_reviewed(earlier)), None)
        if tick is None:
            return anchor.seen
        ticked, shown = versions[tick]
        if ticked.rebased:
            for version, earlier in versions[tick + 1 :]:
                if not is_flagged(earlier):
                    break
                shown = earlier
                if version.authored < ticked.authored - _SYNC_DELAY_SECONDS:
                    break
        return next((other.seen for other in read_anchors(shown) if other.check == anchor.check), anchor.seen)

    def close(self) -> None:
        if checkout := self.__dict__.get("_checkout"):
            checkout.git.close()


def _may_be_respelled(old: Anchor, new: Anchor) -> bool:
    """The pin's own check then decides whether both spellings mean one symbol."""
    if old.path != new.path or not old.symbol or not new.symbol:
        return False
    return old.symbol.endswith(new.symbol) or new.symbol.endswith(old.symbol)
