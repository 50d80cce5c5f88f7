"""The git checkout that holds a vault, which may be a subfolder of it. Reading only."""

import unicodedata
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.git.location import Location, checkout_around, repository_at
from stilltrue.git.log import Commit, read_changes
from stilltrue.git.process import Git, GitError
from stilltrue.paths import folders_of

_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}


class TreeEntry(NamedTuple):
    mode: str
    kind: str
    id: str


class Checkout:
    """Paths go in and come out relative to the vault."""

    def __init__(self, vault_root: Path, location: Location, tip: str = "HEAD") -> None:
        """With a commit for `tip`, it is as if that were checked out, with no edit."""
        self.git, self.location, self.tip = Git(vault_root), location, tip
        self.top, self.git_dir = location
        self.prefix = "" if vault_root == self.top else vault_root.relative_to(self.top).as_posix() + "/"
        self._listing: tuple[str, dict[str, TreeEntry]] = ("", {})

    @classmethod
    def around(cls, vault_root: Path) -> "Checkout | None":
        location = checkout_around(vault_root)
        return cls(vault_root, location) if location else None

    @classmethod
    def at(cls, folder: Path) -> "Checkout | None":
        """The checkout whose root is exactly this folder, such as a submodule."""
        location = repository_at(folder) if (folder / ".git").exists() else None
        return cls(folder, location) if location else None

    def inside(self, path: str) -> str:
        """A path from the root, less the vault's folder. On a Mac git composes that name, unlike the disk."""
        if not path.startswith(self.prefix):
            return path.removeprefix(unicodedata.normalize("NFC", self.prefix))
        return path.removeprefix(self.prefix)

    def operation(self) -> str | None:
        """The merge, rebase or the like that is under way."""
        return next((name for sign, name in _OPERATIONS.items() if self._has(sign)), None)

    def _has(self, sign: str) -> bool:
        """With reftable, some signs are refs in its tables and no files."""
        is_ref = sign.endswith("_HEAD") and (self.location.shared / "reftable").is_dir()
        return (self.git_dir / sign).exists() or (
            is_ref and bool(self.git.ask("rev-parse", "--verify", sign))
        )

    def branch(self) -> str | None:
        """In full, as refs/heads/main. None where HEAD is detached."""
        plain = self.location.plain_head()
        return plain.branch if plain else self.git.ask("symbolic-ref", "--quiet", "HEAD")

    def head(self) -> str | None:
        plain = self.location.plain_head() if self.tip == "HEAD" else None
        return plain.commit if plain else self.git.ask("rev-parse", "--verify", "--quiet", self.tip)

    def uncommitted(self) -> dict[str, str]:
        """The two-letter status of each file that differs from HEAD or is untracked."""
        if self.tip != "HEAD":
            return {}
        rows = self.git.fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", ".")
        return {self.inside(row[3:]): row[:2] for row in rows}

    def staged(self) -> list[str]:
        """In the whole repository, of which the vault may be one folder."""
        paths = self.git.fields("diff", "--cached", "--name-only", "-z", "--no-renames", "--no-relative")
        return list(map(self.inside, paths))

    def ignored(self, paths: list[str]) -> list[str]:
        """Those that git ignores. One in a submodule is judged there, and by the submodule's folder."""
        nested = sorted(
            folder for folder in folders_of(paths) if (self.git.folder / folder / ".git").exists()
        )
        found = []
        for top in nested:
            inside = [path.removeprefix(f"{top}/") for path in paths if path.startswith(f"{top}/")]
            paths = [path for path in paths if not path.startswith(f"{top}/")]
            if inside and not self.git.ignored([top]):
                inner = Checkout.around(self.git.folder / top)
                inside = inner.ignored(inside) if inner else []
            found += [f"{top}/{path}" for path in inside]
        # Git sees a linked folder as one file, and refuses a path through it.
        links = tuple(f"{folder}/" for folder in folders_of(paths) if (self.git.folder / folder).is_symlink())
        return found + self.git.ignored(path for path in paths if not path.startswith(links))

    def committed(self) -> Mapping[str, TreeEntry]:
        """Each file, link and submodule of the last commit. Git lists them again whenever HEAD has moved."""
        head = self.head()
        if head is None:
            return {}
        listed, entries = self._listing
        if listed != head:
            self._listing = head, (entries := self.listing(head))
        return entries

    def listing(self, commit: str) -> dict[str, TreeEntry]:
        """Each file, link and submodule of a commit."""
        rows = (row.partition("\t") for row in self.git.fields("ls-tree", "-rz", commit))
        return {path: TreeEntry(*details.split()) for details, _, path in rows}

    def committed_blobs(self) -> dict[str, str]:
        try:
            return {path: entry.id for path, entry in self.committed().items()}
        except GitError:
            return {}

    def submodules(self) -> dict[str, str]:
        """The commit that is recorded for each submodule, by its folder."""
        if not (self.top / ".gitmodules").exists():
            return {}
        return {folder: entry.id for folder, entry in self.committed().items() if entry.kind == "commit"}

    def read(self, blob: str | None) -> bytes | None:
        found = self.git.read(blob) if blob else None
        return found.data if found else None

    def log(self, *which: str, paths: Collection[str] = (".",), **options: Any) -> Iterator[Commit]:
        """As `read_changes`, for the vault's own files."""
        return read_changes(self.git, *which, paths=paths, named=self.inside, **options)

    def deletions(self) -> dict[str, Commit]:
        """The commit that last deleted each file that HEAD lacks."""
        deleted: dict[str, Commit] = {}
        for commit in self.log("--diff-filter=D", self.tip, merges="each"):
            for path, _, _ in commit.changes:
                # A merge repeats the deletions of the side that it brings in. It is to blame if none did it.
                if path not in deleted or len(deleted[path].parents) > 1:
                    deleted[path] = commit._replace(changes=())
        committed = self.committed_blobs() if deleted else {}
        return {path: commit for path, commit in deleted.items() if path not in committed}
