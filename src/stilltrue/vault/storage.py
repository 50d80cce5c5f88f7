"""Where a vault's files are read from: the disk, or a commit."""

import errno
import os
import sys
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from stilltrue.vault.documents import AGENT_FOLDERS, is_hidden, is_markdown

# A file's times may tick as slowly as this, so a second edit within it can leave them as they were.
SETTLING_NS = 2_100_000_000
_SYMLINK, _SUBMODULE = "120000", "160000"


class Listing(NamedTuple):
    files: list[str]  # the visible ones
    links: dict[str, Path]  # where each symlink leads
    agent_folders: tuple[str, ...] = ()  # hidden, and not looked into


class DiskFiles:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.name = str(root)  # for a cache that follows these files

    @cached_property
    def listing(self) -> Listing:
        files: list[str] = []
        links: dict[str, Path] = {}
        followed = {self.root}
        folders, agent_folders = [""], []
        for folder in folders:
            try:
                entries = list(os.scandir(self.root / folder))
            except OSError as error:
                if folder and isinstance(error, FileNotFoundError):
                    continue
                raise StilltrueError(
                    f"{self.root / folder} cannot be listed: {error.strerror}. Check its permissions."
                ) from error
            for entry in entries:
                path = folder + entry.name
                if entry.name.startswith("."):
                    if entry.name in AGENT_FOLDERS and entry.is_dir(follow_symlinks=False):
                        agent_folders.append(path)
                    continue
                if entry.is_symlink():
                    target = Path(os.path.realpath(entry.path))
                    if target.is_dir():
                        # Obsidian too ignores a linked folder that overlaps one that it has.
                        if any(
                            target.is_relative_to(seen) or seen.is_relative_to(target) for seen in followed
                        ):
                            continue
                        followed.add(target)
                    elif not target.is_file():
                        continue
                    links[path] = target
                if entry.is_dir():
                    folders.append(path + "/")
                elif entry.is_file():
                    files.append(path)
        _refuse_other_encoding(files)
        return Listing(files, links, tuple(agent_folders))

    def agent_files(self) -> Iterator[str]:
        """The Markdown in the hidden folders of agents. Links and their worktrees would only repeat files."""
        for top in self.listing.agent_folders:
            for folder, inner, names in os.walk(self.root / top):
                if ".git" in (*inner, *names):
                    inner.clear()
                    continue
                files = (Path(folder, name) for name in names if is_markdown(name))
                plain = (file for file in files if file.is_file() and not file.is_symlink())
                yield from (file.relative_to(self.root).as_posix() for file in plain)

    def read(self, path: str, limit: int) -> bytes | None:
        try:
            with open(f"{self.root}/{path}", "rb", buffering=0) as file:  # noqa: PTH123
                return file.read(limit if 0 <= limit < os.fstat(file.fileno()).st_size else -1)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None

    def stamps(self, paths: Iterable[str]) -> dict[str, str]:
        """What any edit changes, or "" for a file too fresh to tell. No program can set a ctime back."""
        stamps, settled, root = {}, time.time_ns() - SETTLING_NS, f"{self.root}/"
        for path in paths:
            try:
                stat = os.stat(root + path)  # noqa: PTH116
            except FileNotFoundError:
                continue
            except OSError:
                stamps[path] = ""
                continue
            stamp = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"
            stamps[path] = stamp if stat.st_ctime_ns < settled else ""
        return stamps


class CommitFiles(DiskFiles):
    """Settings, which are hidden and often not committed, still come from the disk."""

    def __init__(self, root: Path, checkout: Checkout) -> None:
        self.root, self._checkout = root, checkout
        self.name = f"{root} in the past"  # one for all commits, as they share most of their notes

    @cached_property
    def _tree(self) -> tuple[dict[str, str], dict[str, Path]]:
        """Each file's blob, and the symlinks among them. One counts only if it leads to a file here."""
        blobs, links = {}, {}
        for path, (mode, _, blob) in self._checkout.listing(self._checkout.tip).items():
            if mode == _SYMLINK and not is_hidden(path):
                target = os.fsdecode(self._checkout.read(blob) or b"")
                links[path] = Path(os.path.normpath((self.root / path).parent / target))
            elif mode != _SUBMODULE and not is_hidden(path):
                blobs[path] = blob
        targets = {path: os.path.relpath(target, self.root) for path, target in links.items()}
        linked = {path: blobs[target] for path, target in targets.items() if target in blobs}
        return blobs | linked, {path: links[path] for path in linked}

    @cached_property
    def listing(self) -> Listing:
        return Listing(list(self._tree[0]), self._tree[1])

    def read(self, path: str, limit: int) -> bytes | None:
        if is_hidden(path):
            return super().read(path, limit)
        blob = self._tree[0].get(path)
        data = self._checkout.read(blob)
        if blob and data is None:
            raise OSError(errno.EIO, "this clone lacks that version", path)
        return data[:limit] if data and limit >= 0 else data

    def stamps(self, paths: Iterable[str]) -> dict[str, str]:
        return {path: self._tree[0][path] for path in paths}


def _refuse_other_encoding(paths: list[str]) -> None:
    """Misread names would make sound links look broken, and differ from every other machine's."""
    encoding = sys.getfilesystemencoding()
    if encoding != "utf-8" and not all(map(str.isascii, paths)):
        raise StilltrueError(
            f"This locale reads file names as {encoding}, but the vault's are UTF-8. "
            "Set PYTHONUTF8=1, or a UTF-8 locale."
        )
