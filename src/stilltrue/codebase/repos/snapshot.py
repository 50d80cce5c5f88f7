"""A repo's files at one commit, or in a working tree."""

import os
import re
import stat
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.codebase.symbols.parsing import MAX_SOURCE_BYTES
from stilltrue.codebase.symbols.sources import SourceFile, Sources
from stilltrue.errors import TextError
from stilltrue.git.process import Git

FILE, FOLDER, SUBMODULE = "file", "folder", "submodule"
_KINDS = {b"40000": FOLDER, b"160000": SUBMODULE}


class Entry(NamedTuple):
    kind: str
    id: str  # git's; empty for a folder in a working tree


class Snapshot(ABC):
    commit: str | None = None

    def __init__(self, git: Git, sources: Sources, first_commit: Callable[[], bytes]) -> None:
        self.git, self.sources, self.first_commit = git, sources, first_commit
        self._differences: dict[str, list[str]] = {}

    @abstractmethod
    def entry(self, path: str) -> Entry | None:
        """What is at `path`; "." is the root."""

    @abstractmethod
    def files(self, folder: str = ".") -> list[str]:
        """Every file below the folder, as paths from the root."""

    @abstractmethod
    def _compare(self, base: "CommitSnapshot") -> list[str]: ...

    def differences(self, base: "CommitSnapshot") -> list[str]:
        """The files that were added, changed or deleted between `base` and this."""
        if base.commit not in self._differences:
            self._differences[base.commit] = self._compare(base)
        return self._differences[base.commit]

    def search(self, patterns: Iterable[str], flags: str = "Fw", **options: Any) -> list[tuple[str, str]]:
        """Find matches in the text files, Markdown aside, each with its path.

        The flags of `git grep` default to whole words.
        """
        rows = set(self.git.grep(f"-oI{flags}", patterns, self._place, ":!*.md", literal=False, **options))
        found = (row.partition("\0") for row in rows)
        return [(path, match) for path, _, match in found if match]

    @property
    def _place(self) -> str:
        """What `git grep` calls these files."""
        return self.commit or "--untracked"

    def _read(self, path: str, blob: str) -> bytes:
        found = self.git.read(blob, MAX_SOURCE_BYTES)
        if found is None:
            raise TextError("git lacks the content of this file. Fetch it, or run `git fsck`")
        return found.data

    def source(self, path: str) -> SourceFile | None:
        entry = self.entry(path)
        if entry is None or entry.kind != FILE:
            return None
        return self.sources.file(entry.id, path, lambda: self._read(path, entry.id))


class Trees:
    """A repo's tree objects, each read once and shared by all its commits."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._read: dict[str, bytes] = {}

    def rows(self, tree: str) -> dict[bytes, tuple[bytes, bytes]]:
        """Name to mode and raw id."""
        if tree not in self._read:
            found = self._git.read(tree)
            if found is None:
                raise TextError("git lacks part of this commit. Fetch it, or run `git fsck`")
            self._read[tree] = found.data
        return _rows(self._read[tree], len(tree) // 2)

    def child(self, tree: str, name: str) -> Entry | None:
        rows = self.rows(tree)
        row = rows.get(os.fsencode(name))
        if row is None and not name.isascii():
            forms = (os.fsencode(unicodedata.normalize(form, name)) for form in ("NFC", "NFD"))
            row = next((rows[form] for form in forms if form in rows), None)
        return Entry(_KINDS.get(row[0], FILE), row[1].hex()) if row else None

    def differences(self, old: str | None, new: str | None, prefix: str) -> Iterator[str]:
        before, after = (self.rows(tree) if tree else {} for tree in (old, new))
        for name in sorted({name for name, _ in before.items() ^ after.items()}):
            path = prefix + os.fsdecode(name)
            rows = (before.get(name), after.get(name))
            if any(row and row[0] not in _KINDS for row in rows):
                yield path
            old, new = (row[1].hex() if row and _KINDS.get(row[0]) == FOLDER else None for row in rows)
            if old or new:
                yield from self.differences(old, new, f"{path}/")


@lru_cache(maxsize=1024)  # they take many times the memory of the object, and each commit has its own
def _rows(tree: bytes, id_bytes: int) -> dict[bytes, tuple[bytes, bytes]]:
    rows = re.findall(rb"(\d+) ([^\0]+)\0(.{%d})" % id_bytes, tree, re.DOTALL)
    return {name: (mode, raw) for mode, name, raw in rows}


class CommitSnapshot(Snapshot):
    commit: str

    def __init__(
        self,
        git: Git,
        sources: Sources,
        trees: Trees,
        commit: str,
        tree: str,
        first_commit: Callable[[], bytes],
    ) -> None:
        super().__init__(git, sources, first_commit)
        self.commit, self._trees, self._tree = commit, trees, tree
        self._entries: dict[str, Entry | None] = {".": Entry(FOLDER, tree)}

    def entry(self, path: str) -> Entry | None:
        if path not in self._entries:
            entry = self._entries["."]
            for name in path.split("/"):
                entry = self._trees.child(entry.id, name) if entry and entry.kind == FOLDER else None
            self._entries[path] = entry
        return self._entries[path]

    def files(self, folder: str = ".") -> list[str]:
        entry = self.entry(folder)
        if entry is None or entry.kind != FOLDER:
            return []
        return list(self._trees.differences(None, entry.id, "" if folder == "." else f"{folder}/"))

    def _compare(self, base: "CommitSnapshot") -> list[str]:
        return list(self._trees.differences(base._tree, self._tree, ""))


class WorkingTree(Snapshot):
    """Reads a single file without git. It never follows a link out of the checkout."""

    def __init__(self, git: Git, sources: Sources, first_commit: Callable[[], bytes]) -> None:
        super().__init__(git, sources, first_commit)
        self.root = Path(os.path.realpath(git.folder))
        self._is_real = cache(lambda folder: os.path.realpath(folder) == str(folder))
        self._entries: dict[str, Entry | None] = {}

    def entry(self, path: str) -> Entry | None:
        if path not in self._entries:
            try:
                self._entries[path] = self._look(path)
            except (OSError, ValueError):  # the second for a name that no file can have
                self._entries[path] = None
        return self._entries[path]

    def _look(self, path: str) -> Entry | None:
        file = self._file(path)
        if not self._is_real(file.parent) or ".git" in path.lower().split("/"):
            return None
        status = file.lstat()
        if stat.S_ISDIR(status.st_mode):
            return Entry(FOLDER, "")
        if not _is_file_or_link(status):
            return None
        if status.st_size > MAX_SOURCE_BYTES:
            return Entry(FILE, f"large-{status.st_size}")
        return Entry(FILE, self.git.blob_id(_content(file)))

    def _file(self, path: str) -> Path:
        forms = [] if path.isascii() else [unicodedata.normalize(form, path) for form in ("NFC", "NFD")]
        return self.root / next(
            (form for form in (path, *forms) if forms and (self.root / form).exists()), path
        )

    @cached_property
    def _listed(self) -> list[str]:
        return sorted(set(self.git.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")))

    def files(self, folder: str = ".") -> list[str]:
        below = (path for path in self._listed if folder == "." or path.startswith(f"{folder}/"))
        return [path for path in below if self._is_on_disk(path)]

    def _is_on_disk(self, path: str) -> bool:
        try:
            return _is_file_or_link(os.lstat(f"{self.root}/{path}"))
        except OSError:
            return False

    def _compare(self, base: CommitSnapshot) -> list[str]:
        changed = self.git.fields("diff", "--name-only", "-z", "--no-renames", base.commit, "--")
        return sorted({*changed, *self.git.fields("ls-files", "-z", "--others", "--exclude-standard")})

    def _read(self, path: str, blob: str) -> bytes:
        if blob.startswith("large-"):
            raise TextError(
                f"the file is over the limit of {MAX_SOURCE_BYTES >> 20} MiB; anchor a smaller one"
            )
        try:
            data = _content(self._file(path))
        except OSError as error:
            raise TextError(f"the file cannot be read: {error.strerror}") from error
        if self.git.blob_id(data) != blob:  # or the cache would file this content under another's id
            raise TextError("the file changed while it was being read. Run again")
        return data


def _is_file_or_link(status: os.stat_result) -> bool:
    return stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)


def _content(file: Path) -> bytes:
    return bytes(file.readlink()) if file.is_symlink() else file.read_bytes()
