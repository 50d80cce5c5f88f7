"""The moves between repos that the vault keeps, so that a machine without the new repo calls nothing gone."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.patterns import regex
from stilltrue.prose.doubt import GONE, PATH_GONE, Doubt
from stilltrue.vault.vault import Vault

MOVES_FILE = ".stilltrue/moves.jsonl"
_COMMIT = regex(r"[0-9a-f]{40,64}")


class StoredMove(NamedTuple):
    """A name or a path, with the commits that took it out of one repo and brought it to another."""

    old_repo: str
    left: str
    new_repo: str
    came: str
    about: str

    def why_unseen(self, repos: Repos) -> str:
        """Say what this machine lacks to follow the move, with the remedy, or return ""."""
        moved, repo = f"some of its code moved to {self.new_repo}", repos.get(self.new_repo)
        if repo is None:
            return f"{moved}, which is not on this machine. Clone it, or name its folder with --repos"
        if repo.is_shallow:
            return f"{moved}, which is a shallow clone here. Run `git fetch --unshallow` there"
        with suppress(TextError):
            if not repo.remotes or repo.has_on_branch(self.came):
                return ""
        remedy = f"Pull it, or take that commit's lines out of {MOVES_FILE}"
        return f"{moved}, whose branch lacks {self.came[:7]} here. {remedy}"


class UnseenMoves:
    """The stored moves that this machine cannot follow."""

    def __init__(self, vault: Vault, repos: Repos) -> None:
        self._repos = repos
        self._moves = {(repo_key(each.old_repo), each.left, each.about): each for each in stored_moves(vault)}

    def why_unknown(self, doubt: Doubt) -> str:
        """Say why the code that a doubt calls gone cannot be judged here, or return ""."""
        move = self._moves.get((repo_key(doubt.repo), doubt.arrival or "", doubt.about))
        return move.why_unseen(self._repos) if move and doubt.kind in (GONE, PATH_GONE) else ""


def stored_moves(vault: Vault) -> list[StoredMove]:
    """Read the vault's moves. A line that is none, such as a conflict marker, is passed over."""
    moves = []
    for line in (vault.read(MOVES_FILE) or b"").decode("utf-8-sig", "replace").split("\n"):
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            row = json.loads(line)
            move = StoredMove._make(row[name] for name in StoredMove._fields)
            if all(isinstance(each, str) for each in move) and _COMMIT.fullmatch(move.came):
                moves.append(move)
    return moves


def moves_text(moves: Iterable[StoredMove]) -> bytes:
    return "".join(f"{json.dumps(move._asdict())}\n" for move in sorted(moves)).encode()
