"""Every edition of one note, through renames, merges, a deletion and a restoring."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.git.log import Commit, FileBlob, FileChange
from stilltrue.note_history.log import NoteLog
from stilltrue.paths import composed, folded
from stilltrue.vault.documents import is_note
from stilltrue.vault.note import Note, parse_note
from stilltrue.vault.vault import Vault


class Edition(NamedTuple):
    """A note before and after one commit."""

    commit: Commit | None  # None for what is not committed yet
    before: Note | None  # None where the note came into being
    after: Note | None  # None where it was deleted


class Editions:
    """A note that was moved into the vault's folder starts there, and one moved out of it is deleted."""

    def __init__(self, vault: Vault, log: NoteLog) -> None:
        self._vault, self._log, self._checkout = vault, log, log.checkout
        self._committed = log.committed
        self._commits = [each._replace(changes=tuple(_inside_vault(each.changes))) for each in log.commits]

    def former_paths(self, name: str) -> list[str]:
        """The paths that fit this name and that a note once had."""
        ending = "/" + folded(name.strip("[] ")).removesuffix(".md") + ".md"
        paths = {old.path for commit in self._commits for change in commit.changes for old in change.before}
        fitting = sorted(path for path in {*paths, *self._committed} if folded(f"/{path}").endswith(ending))
        return [path for path in fitting if folded(f"/{path}") == ending] or fitting

    def last_path(self, path: str) -> str:
        """Where the note that was at `path` is now, or where it was deleted."""
        for commit in reversed(self._commits):
            renames = (new.path for new in commit.changes if any(old.path == path for old in new.before))
            path = next(renames, path)
        return path

    def of(self, path: str) -> list[Edition]:
        """The note's editions, oldest first. Merges are left out, as what they join has its own commits."""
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
        """The changes to the note, newest first. Blobs link them, as paths may be reused."""
        wanted, born = {last} if last else set(), None
        is_gone = last is None and path not in self._vault.files
        for commit in self._commits:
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
        return (
            parse_note(path, self._log.read(FileBlob(path, blob)) or b"", self._vault.cache) if blob else None
        )

    def _is_same(self, versions: tuple[FileBlob, ...], blob: str | None) -> bool:
        """Whether one of them has this content. An empty one does not count, as every new note is."""
        return blob != self._checkout.git.blob_id(b"") and any(version.blob == blob for version in versions)


def _inside_vault(changes: tuple[FileChange, ...]) -> Iterator[FileChange]:
    for path, blob, before in changes:
        before = tuple(old for old in before if not old.path.startswith("/"))
        if not path.startswith("/"):
            yield FileChange(path, blob, before)
        elif before:
            yield FileChange(before[0].path, None, before)
