"""Every edition of one note, through renames, merges, a deletion and a restoring."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.git.checkout import Checkout
from stilltrue.git.log import Commit, FileBlob, FileChange
from stilltrue.paths import composed, folded
from stilltrue.vault.note import Note, parse_note
from stilltrue.vault.vault import Vault, is_note

_RENAMED_PERCENT = 50


class Edition(NamedTuple):
    commit: Commit | None  # None for what is not committed yet
    before: Note | None  # None where the note came into being
    after: Note | None  # None where it was deleted


class Editions:
    def __init__(self, vault: Vault, checkout: Checkout) -> None:
        self._vault, self._checkout = vault, checkout
        # Notes only: finding renames reads the files, and a partial clone may lack the attachments.
        notes = [":(icase)*.md"]
        self._log = list(checkout.log(checkout.tip, paths=notes, renames=_RENAMED_PERCENT, literal=False))
        # A Mac's disk may spell a name otherwise than git does.
        self._committed = {
            composed(path): FileBlob(path, blob) for path, blob in checkout.committed_blobs().items()
        }

    def former_paths(self, name: str) -> list[str]:
        """The paths that fit this name and that a note once had."""
        ending = "/" + folded(name.strip("[] ")).removesuffix(".md") + ".md"
        paths = {old.path for commit in self._log for change in commit.changes for old in change.before}
        fitting = sorted(path for path in {*paths, *self._committed} if folded(f"/{path}").endswith(ending))
        return [path for path in fitting if folded(f"/{path}") == ending] or fitting

    def last_path(self, path: str) -> str:
        """Where the note that was at `path` is now, or where it was deleted."""
        for commit in reversed(self._log):
            renames = (new.path for new in commit.changes if any(old.path == path for old in new.before))
            path = next(renames, path)
        return path

    def of(self, path: str) -> list[Edition]:
        """Oldest first. Merges are left out: what they join is told by its own commits."""
        note = self._vault.note(path) if path in self._vault.files else None
        last = self._committed.get(composed(path)) or (self._moved_from(note) if note else None)
        editions = [
            Edition(commit, self._note(*change.before[0]) if change.before else None, self._note(*change[:2]))
            for commit, change in self._changes(path, last)
            if len(commit.parents) < 2 or not change.before
        ]
        committed = self._note(*last) if last else None
        if (committed and (composed(committed.path), committed.data)) != (
            note and (composed(path), note.data)
        ):
            editions.insert(0, Edition(None, committed, note))
        return editions[::-1]

    def _moved_from(self, note: Note) -> FileBlob | None:
        """The committed file of the same content that has left the disk."""
        blob, present = self._checkout.git.blob_id(note.data), set(map(composed, self._vault.files))
        same = (old for path, old in self._committed.items() if old.blob == blob and path not in present)
        return next((old for old in same if is_note(old.path)), None)

    def _changes(self, path: str, last: FileBlob | None) -> Iterator[tuple[Commit, FileChange]]:
        """Each change names the versions that it came from, so another note of that path is not taken."""
        wanted, born = {last} if last else set(), None
        is_gone = last is None and path not in self._vault.files
        for commit in self._log:
            for change in commit.changes:
                if change.blob is None:
                    # Deleted for good, or deleted here and put back later, perhaps elsewhere.
                    is_ours = (
                        change.path == path if is_gone else not wanted and self._is_same(change.before, born)
                    )
                else:
                    is_ours = (change.path, change.blob) in wanted
                if is_ours:
                    yield commit, change
                    wanted = (wanted - {(change.path, change.blob)}) | set(change.before)
                    born, is_gone = None if change.before else change.blob, False
                    break

    def _note(self, path: str, blob: str | None) -> Note | None:
        return parse_note(path, self._checkout.read(blob) or b"", self._vault.cache) if blob else None

    def _is_same(self, versions: tuple[FileBlob, ...], blob: str | None) -> bool:
        """Every note that Obsidian starts is empty, so that says nothing."""
        return blob != self._checkout.git.blob_id(b"") and any(version.blob == blob for version in versions)
