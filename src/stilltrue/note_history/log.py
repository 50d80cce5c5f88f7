"""The one log of the notes in a git repository, with their renames and the text of each version."""

import weakref
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

from stilltrue.cache import Cache, digest
from stilltrue.git.checkout import Checkout
from stilltrue.git.log import Commit, FileBlob, FileChange, all_commits, listing, read_changes
from stilltrue.note_history.filters import Filters
from stilltrue.paths import composed, folded
from stilltrue.vault.documents import SUFFIXES
from stilltrue.vault.vault import Vault

_RENAMED_PERCENT = 50

NoteChange = tuple[Commit, FileChange]


class NoteLog:
    """Paths are from the vault's root. That of a file outside the vault starts with a slash."""

    def __init__(self, checkout: Checkout, cache: Cache, folder: str = "") -> None:
        """`folder` is where in the vault the repository is, as for a submodule. It ends in a slash."""
        self.checkout, self.cache, self._folder = checkout, cache, folder
        self.filters = Filters(checkout.top, cache)

    @cached_property
    def head(self) -> str | None:
        return self.checkout.head()

    @cached_property
    def is_shallow(self) -> bool:
        return bool(self.checkout.location.shallow())

    @cached_property
    def committed(self) -> dict[str, FileBlob]:
        """The last committed version of each file, by its composed path, as a Mac may spell it otherwise."""
        blobs = self.checkout.committed_blobs().items()
        return {composed(self._folder + path): FileBlob(self._folder + path, blob) for path, blob in blobs}

    @cached_property
    def _committed_in_any_case(self) -> dict[str, FileBlob]:
        return {folded(path): version for path, version in self.committed.items()}

    def last_version(self, path: str) -> FileBlob | None:
        """The committed version of a note on the disk. A Mac's git misses a change of case in its name."""
        return self.committed.get(composed(path)) or self._committed_in_any_case.get(folded(path))

    def uncommitted(self) -> set[str]:
        """The files that differ from their committed versions, or have none."""
        return {self._folder + path for path in self.checkout.uncommitted()}

    @cached_property
    def all_commits(self) -> list[Commit]:
        """Every commit without its changes, newest first."""
        return all_commits(self.checkout.top, self.head) if self.head else []

    @cached_property
    def commits(self) -> list[Commit]:
        """The commits that changed a note, with those changes, newest first."""
        # With the parents, as a shallow clone may be deepened.
        keys = {each.id: digest("note changes", each.id, *each.parents) for each in self.all_commits}
        rows = dict(zip(keys, self.cache.get_each(keys.values()), strict=True))
        if unread := {name: list[Any]() for name in keys if rows[name] is None}:
            # Notes only: finding renames reads the files, and a partial clone may lack the attachments.
            paths = [f":(top,icase)*{suffix}" for suffix in SUFFIXES]
            options: dict[str, Any] = {"paths": paths, "literal": False}
            options |= {"renames": _RENAMED_PERCENT, "stdin": listing(unread)}
            for commit in read_changes(self.checkout.git, "--no-walk", "--stdin", **options):
                unread[commit.id] = [(*each[:2], [*map(tuple, each.before)]) for each in commit.changes]
            for name, changes in unread.items():
                rows[name] = changes
                self.cache.put(keys[name], changes)
        in_vault = lru_cache(maxsize=None)(self._in_vault)

        def change(path: str, blob: str | None, before: list[tuple[str, str]]) -> FileChange:
            return FileChange(
                in_vault(path), blob, tuple(FileBlob(in_vault(old), was) for old, was in before)
            )

        changing = (commit for commit in self.all_commits if rows[commit.id])
        return [each._replace(changes=tuple(change(*row) for row in rows[each.id])) for each in changing]

    def _in_vault(self, path: str) -> str:
        inside = self.checkout.inside(path)
        return f"/{path}" if self.checkout.prefix and inside == path else self._folder + inside

    def _in_repository(self, path: str) -> str:
        return path[1:] if path.startswith("/") else self.checkout.prefix + path.removeprefix(self._folder)

    @cached_property
    def _by_path(self) -> dict[str, list[NoteChange]]:
        by_path = defaultdict(list)
        for commit in self.commits:
            for change in commit.changes if len(commit.parents) < 2 else ():
                by_path[composed(change.path)].append((commit, change))
        return by_path

    def changes_of(self, path: str, slow_moves: bool = False) -> Iterator[NoteChange]:
        """The changes to this path, and then to each name that it had before. Newest first, with no merge.

        With `slow_moves`, a new note continues one with the same bytes that another commit deleted.
        """
        changes = iter(self._by_path.get(composed(path), ()))
        while found := next(changes, None):
            yield found
            commit, change = found
            old = change.before[0].path if change.before else None
            old = old or (self._deleted.get(change.blob or "") if slow_moves else None)
            if old and old != change.path:
                place = self._places[commit.id]
                earlier = self._by_path.get(composed(old), ())
                changes = iter([each for each in earlier if self._places[each[0].id] > place])

    @cached_property
    def _deleted(self) -> dict[str, str]:
        """The path of each note that was deleted, by its last blob. Of several, the latest."""
        changes = (change for commit in reversed(self.commits) for change in commit.changes)
        return {old.blob: old.path for change in changes if not change.blob for old in change.before}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {commit.id: place for place, commit in enumerate(self.commits)}

    @cached_property
    def _filtered(self) -> dict[str, str]:
        """For each path whose versions are stored filtered, the path by which git knows that filter."""
        if not self.filters.settings:
            return {}
        changes = [change for commit in self.commits for change in commit.changes]
        paths = {self._in_repository(change.path): change.path for change in changes}
        filtered = {paths[path]: path for path in self.filters.applying_to(list(paths))}
        for change in changes:  # the rule for a folder's former name may be gone
            for old in change.before if change.path in filtered else ():
                filtered.setdefault(old.path, filtered[change.path])
        return filtered

    def read(self, version: FileBlob) -> bytes | None:
        """The note as a checkout would give it, so decrypted. None if this clone lacks it."""
        path = self._filtered.get(version.path)
        smudged = self.filters.smudged(path, version.blob) if path else None
        # A filter may refuse what was committed before it was set up.
        return self.checkout.read(version.blob) if smudged is None else smudged

    def read_each(self, versions: list[FileBlob]) -> Iterator[bytes | None]:
        """As `read`, and faster for many."""
        stored = self.checkout.git.read_each(version.blob for version in versions)
        for version, data in zip(versions, stored, strict=True):
            yield self.read(version) if version.path in self._filtered else data


@lru_cache(maxsize=1)
def _shared_log(checkout: Checkout, cache: Cache, head: str | None) -> NoteLog:
    """One log for all who ask in a run, until a commit is made."""
    log = NoteLog(checkout, cache)
    log.head = head
    return log


class NoteLogs:
    """The logs of a vault: its own, and one for each submodule or other repository inside it."""

    def __init__(self, vault: Vault) -> None:
        self._vault, checkout = vault, vault.checkout
        self._by_folder = {"": _shared_log(checkout, vault.cache, checkout.head()) if checkout else None}

    def of(self, path: str) -> NoteLog | None:
        """The log of the repository that holds this path, or None if none does."""
        folder = "" if ".." in path.split("/") else path.lstrip("/").rpartition("/")[0]
        if folder not in self._by_folder:
            checkout = None if self._vault.standpoint.past else Checkout.at(self._vault.root / folder)
            own = NoteLog(checkout, self._vault.cache, f"{folder}/") if checkout else None
            if own:  # the workspace ends only the git process of the vault's own repository
                weakref.finalize(own, own.checkout.git.close)
            self._by_folder[folder] = own or self.of(folder)
        return self._by_folder[folder]
