"""Tell our own uncommitted writes, and a review tick, from the user's uncommitted edits."""

import json
from collections.abc import Iterable
from pathlib import Path

from stilltrue.cache import digest
from stilltrue.changes.commit import as_git_spells
from stilltrue.changes.hidden import Hidden
from stilltrue.changes.plan import Change
from stilltrue.git.checkout import Checkout
from stilltrue.vault.note import parse_note
from stilltrue.vault.review_signs import APPLY_FIXES, is_answered, is_ticked


class Ledger:
    """For each file that only we changed since a commit: that commit's blob, and digests of what we wrote.

    It is saved before the files are, so that the run after a killed one commits them.
    """

    def __init__(self, checkout: Checkout, file: Path) -> None:
        self._checkout, self._file = checkout, file
        self._uncommitted = checkout.uncommitted()
        self._blobs = checkout.committed_blobs()
        self.hidden = Hidden(checkout)
        try:
            stored = json.loads(file.read_bytes())
            self._ours: dict[str, list[str]] = {
                path: list(entry["digests"])
                for path, entry in stored.items()
                if self.status(path) and entry["base"] == self.base(path)
            }
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            self._ours = {}  # the safe side: they count as the user's edits

    def status(self, path: str) -> str | None:
        """git's two letters for a file that was uncommitted when this run first looked."""
        return self._uncommitted.get(as_git_spells(path, self._uncommitted))

    def base(self, path: str) -> str | None:
        """The committed blob."""
        return self._blobs.get(as_git_spells(path, self._blobs))

    def holds_user_edits(self, path: str, data: bytes | None) -> bool:
        if self.hidden.is_marked(path):
            return True  # git cannot tell
        status, ours = self.status(path), self._ours.get(path, [])
        if data is None or not (status or ours) or digest(data) in ours:
            return False
        committed = self._checkout.read(self.base(path))
        if data == committed and (status or " ")[0] == " ":
            return False  # an edit that was undone since we asked git
        unreviewed = [*ours, _review_digest(committed or b"", reviewed=False)]
        reviewed = _review_digest(data, reviewed=True)
        return not reviewed or reviewed not in unreviewed

    def record(self, changes: Iterable[Change]) -> list[str]:
        """Note what is about to be written. Returns the paths that also hold the user's edits."""
        shared = []
        for path, old, new in changes:
            if self.holds_user_edits(path, old):
                shared.append(path)
                self._ours.pop(path, None)
            else:
                digests = (digest(new), _review_digest(new, reviewed=False))
                self._ours[path] = [*self._ours.get(path, [])[-4:], *filter(None, digests)]
        entries = {path: {"base": self.base(path), "digests": ours} for path, ours in self._ours.items()}
        draft = self._file.with_suffix(".new")
        draft.write_text(json.dumps(entries))
        draft.replace(self._file)
        return shared

    def ready(self) -> list[str]:
        """The paths that hold exactly what we wrote, in this run or an earlier one."""
        return [path for path, ours in self._ours.items() if self._digest_on_disk(path) in ours]

    def _digest_on_disk(self, path: str) -> str | None:
        try:
            return digest((self._checkout.git.folder / path).read_bytes())
        except OSError:
            return None


def _review_digest(data: bytes, reviewed: bool) -> str | None:
    """A flagged note's meaning apart from the reviewer's fields. Obsidian reformats on a tick."""
    if b"stale_reason" not in data:
        return None
    note = parse_note("", data)
    if note.problem or (is_answered(note) or is_ticked(note, APPLY_FIXES)) != reviewed:
        return None
    fields = [note.key(name) for name in ("still_true", APPLY_FIXES, "status")]
    properties = {key: value for key, value in note.properties.items() if key not in fields}
    return digest("review", json.dumps(properties, sort_keys=True), note.body.replace("\r", "").strip())
