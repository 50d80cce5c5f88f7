"""Which of the vault and its repos a path in a transcript lies in."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key
from stilltrue.paths import composed
from stilltrue.patterns import regex
from stilltrue.vault.documents import is_note

VAULT = ""  # in place of a repo's key

# Claude Code's own worktrees are gone by the time that anyone asks.
_AGENT_WORKTREE = regex(r"/\.claude/worktrees/[^/]+(?=/)")


class RepoFile(NamedTuple):
    repo: str
    path: str


class CheckoutFinder:
    def __init__(self, vault: Path, repos: Sequence[Repo]) -> None:
        self._vault = _folder(vault)
        self._worktrees = {
            _folder(tree): _folder(repo.root)
            for repo in repos
            if repo.location.main == repo.root
            for tree in repo.location.linked_worktrees()
        }
        roots = {_folder(repo.root): repo_key(repo.name) for repo in repos}
        self.repos = {root: key for root, key in roots.items() if root not in self._worktrees}
        self.is_ours, self.of = cache(self._is_ours), cache(self._of)

    def _is_ours(self, folder: str) -> bool:
        return self._in_main_checkout(folder).startswith((self._vault, *self.repos))

    def _of(self, file: str) -> list[RepoFile]:
        """Two, for a note of a vault that is kept in a repo."""
        path, found = self._in_main_checkout(file), []
        if path.startswith(self._vault) and is_note(name := path[len(self._vault) : -1]):
            found.append(RepoFile(VAULT, name))
        if root := _innermost(path, self.repos):
            found.append(RepoFile(self.repos[root], path[len(root) : -1]))
        return found

    def _in_main_checkout(self, written: str) -> str:
        if not written.startswith("/") or not written.isprintable():
            return ""
        path = _folder(written)
        if tree := _innermost(path, self._worktrees):
            return self._worktrees[tree] + path[len(tree) :]
        return _AGENT_WORKTREE.sub("", path)


def _folder(path: str | Path) -> str:
    return composed(os.path.realpath(path)).rstrip("/") + "/"


def _innermost(path: str, roots: dict[str, str]) -> str | None:
    return max(filter(path.startswith, roots), key=len, default=None)
