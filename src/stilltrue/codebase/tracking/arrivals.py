"""The files that a repo received at about the time when another one lost some code."""

import posixpath
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

from stilltrue.codebase.repos.repo import Repo
from stilltrue.git.log import Commit, listing, read_changes
from stilltrue.paths import file_name

# Code is often copied first, and taken out of its old repo once the new one works.
_SECONDS_APART = 30 * 86400


class Received(NamedTuple):
    """One version of a file, with the commit of the judged branch that brought it."""

    commit: Commit
    path: str
    blob: str
    is_new: bool  # the file was not there before


class Arrivals:
    """What a repo received in some span of time, oldest first."""

    def __init__(self, repo: Repo, files: list[Received], is_inherited: bool = False) -> None:
        self.repo, self.files = repo, files
        self.is_inherited = is_inherited  # the repo was split off with its history, so no commit shows a move

    @cached_property
    def by_path(self) -> dict[str, list[Received]]:
        versions = defaultdict(list)
        for each in self.files:
            versions[each.path].append(each)
        return dict(versions)

    @cached_property
    def suffixes(self) -> set[str]:
        return {posixpath.splitext(path)[1] for path in self.by_path}

    @cached_property
    def _by_name_or_blob(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path, versions in self.by_path.items():
            for key in (file_name(path), versions[0].blob):
                paths[key].append(path)
        return paths

    def like(self, path: str, blob: str) -> list[str]:
        """The paths that have this file's name, or came with exactly its content."""
        return sorted(
            {each for key in (file_name(path), blob) for each in self._by_name_or_blob.get(key, ())}
        )


def arrivals_around(time: int, loser: Repo, repo: Repo) -> Arrivals:
    """What `repo` received around that time. It reads git's log, and no file."""
    chain = repo.history.chain
    # A second clone or a fork has the same code without any move, and a shallow one hides what it had.
    if repo.is_shallow or chain[-1].id == loser.history.chain[-1].id:
        return Arrivals(repo, [])
    if _was_split_off(repo, loser) and (commit := repo.history.at(time)):
        return inherited(repo, commit)
    return received(repo, time)


@lru_cache(maxsize=8)
def inherited(repo: Repo, commit: Commit) -> Arrivals:
    """All that a repo had at one commit, for a repo that is known to be made of another's code."""
    rows = (row.partition("\t") for row in repo.git.fields("ls-tree", "-rz", "--full-tree", commit.id))
    files = [Received(commit, path, details.rpartition(" ")[2], True) for details, _, path in rows]
    return Arrivals(repo, files, is_inherited=True)


def _was_split_off(repo: Repo, loser: Repo) -> bool:
    """Whether its first commits are rewritten ones of `loser`, as `git subtree split` leaves them."""
    first = {(each.authored, each.unmasked_subject) for each in repo.history.chain[-2:]}
    return len({subject for _, subject in first}) == 2 and first <= loser.derived(_authorship)


def _authorship(repo: Repo) -> set[tuple[int, str]]:
    return {(each.authored, each.unmasked_subject) for each in repo.history.newest(2**31)}


@lru_cache(maxsize=256)
def received(repo: Repo, time: int) -> Arrivals:
    """What the commits around that time brought to a repo."""
    commits = [each for each in reversed(repo.history.chain) if abs(each.time - time) <= _SECONDS_APART]
    known, cache = repo.derived(_files_by_commit), repo.sources.cache
    wanted = [each for each in commits if each.id not in known]
    rows = dict(zip(wanted, cache.get_each(f"received {each.id}" for each in wanted), strict=True))
    if unread := listing(each.id for each in wanted if rows[each] is None):
        for commit in read_changes(repo.git, "--no-walk", "--stdin", merges="brought", stdin=unread):
            files = [(path, blob, not before) for path, blob, before in commit.changes if blob]
            rows[commit._replace(changes=())] = files
            cache.put(f"received {commit.id}", files)
    for commit in wanted:
        known[commit.id] = [Received(commit, *row) for row in rows[commit] or ()]
    return Arrivals(repo, [file for commit in commits for file in known[commit.id]])


def _files_by_commit(_: Repo) -> dict[str, list[Received]]:
    return {}
