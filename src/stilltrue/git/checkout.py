"""The git checkout that holds a vault, which may be a subfolder of it. Reading only."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from stilltrue.git.process import Git, GitError, checkout_around, git_dir

_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}
_MOST_PATHSPECS = 200  # git compares each file with every pathspec


class Version(NamedTuple):
    """A file as one commit left it."""

    commit: str
    authored: int
    blob: str | None  # None where the commit deleted it
    rebased: bool
    parent_blob: str | None  # None where the commit added it


class Checkout:
    """Paths go in and come out relative to the vault."""

    def __init__(self, vault_root: Path, top: Path, directory: Path) -> None:
        self.git = Git(vault_root)
        self.top, self.git_dir = top, directory
        self.prefix = "" if vault_root == top else vault_root.relative_to(top).as_posix() + "/"

    @classmethod
    def around(cls, vault_root: Path) -> "Checkout | None":
        top = checkout_around(vault_root)
        directory = top and git_dir(top)
        return cls(vault_root, top, directory) if top and directory else None

    def operation(self) -> str | None:
        """The merge, rebase or the like that is under way."""
        return next((name for file, name in _OPERATIONS.items() if (self.git_dir / file).exists()), None)

    def head(self) -> str | None:
        return self.git.ask("rev-parse", "--verify", "--quiet", "HEAD")

    def uncommitted(self) -> dict[str, str]:
        """The two-letter status of each file that differs from HEAD or is untracked."""
        rows = self.git.fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", ".")
        return {row[3:].removeprefix(self.prefix): row[:2] for row in rows}

    def committed_blobs(self) -> dict[str, str]:
        try:
            rows = [row.partition("\t") for row in self.git.fields("ls-tree", "-rz", "HEAD")]
        except GitError:
            return {}  # no commit yet
        return {path: details.split()[2] for details, _, path in rows}

    def read(self, blob: str | None) -> bytes | None:
        found = self.git.read(blob) if blob else None
        return found.data if found else None

    def versions(self, paths: Collection[str]) -> dict[str, list[Version]]:
        """Each path's versions, newest first, on every side of each merge, from one git process."""
        if not paths or not self.head():
            return {}
        scope = list(paths) if len(paths) <= _MOST_PATHSPECS else ["."]
        options = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--full-history", "--root")
        fields = iter(self.git.fields("log", *options, "--date-order", "--format=%H %at %ct", "--", *scope))
        versions: dict[str, list[Version]] = defaultdict(list)
        commit, authored, committed = "", "0", "0"
        for field in fields:
            words = field.split()
            if not words[0].startswith(":"):
                commit, authored, committed = words
            elif (path := next(fields)) in paths:
                blob = None if words[4] == "D" else words[3]
                parent = None if words[4] == "A" else words[2]
                versions[path].append(Version(commit, int(authored), blob, authored != committed, parent))
        return versions
