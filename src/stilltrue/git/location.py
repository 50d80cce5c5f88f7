"""Where a repository keeps its files. Finding that starts no process, as there may be dozens to find."""

import os
import re
from pathlib import Path
from typing import NamedTuple


class Head(NamedTuple):
    branch: str  # in full, as refs/heads/main
    commit: str


class Location(NamedTuple):
    root: Path  # of the checkout, or of a bare repository
    git_dir: Path

    @property
    def shared(self) -> Path:
        """The git directory that a linked worktree shares with its main checkout."""
        pointer = self.git_dir / "commondir"
        return _followed(pointer) if pointer.is_file() else self.git_dir

    @property
    def main(self) -> Path:
        """The root of the repository that a linked worktree belongs to; else its own."""
        shared = self.shared
        return self.root if shared == self.git_dir else shared.parent if shared.name == ".git" else shared

    def linked_worktrees(self) -> list[Path]:
        folders = (_followed(pointer).parent for pointer in sorted(self.shared.glob("worktrees/*/gitdir")))
        return [folder for folder in folders if folder.is_dir() and folder != self.root]

    def shallow(self) -> bytes:
        """The commits whose parents this clone lacks. Empty for a whole clone."""
        file = self.shared / "shallow"
        return file.read_bytes() if file.is_file() else b""

    def plain_head(self) -> Head | None:
        """The branch and its commit now, if each is a file, as after any commit. Else only git can tell.

        Git replaces these files whole. Another user's repository is left to git, which may refuse it.
        """
        try:
            owners = {path.stat().st_uid for path in (self.root, self.git_dir)}
            named = re.fullmatch(rb"ref: (refs/heads/\S+)\n", (self.git_dir / "HEAD").read_bytes())
            if not named or owners != {os.geteuid()}:
                return None
            branch = os.fsdecode(named[1])
            commit = re.fullmatch(rb"([0-9a-f]{40}|[0-9a-f]{64})\n", (self.shared / branch).read_bytes())
        except (OSError, ValueError):
            return None
        return Head(branch, commit[1].decode()) if commit else None


def repository_at(folder: Path) -> Location | None:
    """The checkout or bare repository that is exactly `folder`."""
    marker = folder / ".git"
    if ((marker := _followed(marker) if marker.is_file() else marker) / "HEAD").is_file():
        return Location(folder, marker)
    if (folder / "HEAD").is_file() and (folder / "objects").is_dir() and (folder / "refs").is_dir():
        return Location(folder, folder)
    return None


def checkout_around(path: Path) -> Location | None:
    marked = (folder for folder in (path, *path.parents) if (folder / ".git").exists())
    return next(filter(None, map(repository_at, marked)), None)


def _followed(pointer: Path) -> Path:
    target = os.fsdecode(pointer.read_bytes()).strip().removeprefix("gitdir:").strip()
    return (pointer.parent / target).resolve()
