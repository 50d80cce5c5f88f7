"""The commits behind the judged revision, from a few git processes however many anchors ask."""

import sys
from bisect import bisect_left
from datetime import date
from functools import cached_property
from itertools import accumulate

from stilltrue.git.location import Location
from stilltrue.git.log import Commit, all_commits, listing, read_changes
from stilltrue.git.past import Past
from stilltrue.git.process import Git


class History:
    def __init__(self, git: Git, tip: str) -> None:
        self._git, self._tip = git, tip
        self._touched: dict[str, list[str]] = {}
        self._since: dict[str, list[Commit]] = {}

    @cached_property
    def _commits(self) -> dict[str, Commit]:
        """Newest first, and no commit after its parent."""
        return {commit.id: commit for commit in all_commits(self._git.folder, self._tip)}

    def __contains__(self, commit: str) -> bool:
        return commit == self._tip or commit in self._commits

    def get(self, commit: str) -> Commit | None:
        return self._commits.get(commit)

    @cached_property
    def _first_parents(self) -> tuple[list[Commit], list[str], list[int]]:
        """The chain, and the earliest day and time so far along it: clocks may have run backwards."""
        chain = [self._commits[self._tip]]
        while chain[-1].parents and chain[-1].parents[0] in self._commits:
            chain.append(self._commits[chain[-1].parents[0]])
        days = accumulate((commit.day for commit in chain), min)
        return chain, list(days), list(accumulate((commit.time for commit in chain), min))

    @property
    def chain(self) -> list[Commit]:
        """The first parents, newest first."""
        return self._first_parents[0]

    def on(self, day: date) -> Commit | None:
        """What the branch pointed to at the end of that day, or None if its history starts later."""
        chain, earliest_so_far, _ = self._first_parents
        index = bisect_left(earliest_so_far, True, key=lambda earliest: earliest <= day.isoformat())
        return chain[index] if index < len(chain) else None

    def at(self, time: int) -> Commit | None:
        """The same for a moment, in seconds since 1970."""
        chain, _, earliest_so_far = self._first_parents
        index = bisect_left(earliest_so_far, True, key=lambda earliest: earliest <= time)
        return chain[index] if index < len(chain) else None

    def arrival(self, commit: str) -> str:
        """The commit of the branch itself that brought this one: a merge, or the same."""
        return self._arrivals[commit]

    def brought_by(self, merge: str) -> list[Commit]:
        """The commits that a merge brought to the branch."""
        return self._brought.get(merge, [])

    @cached_property
    def _brought(self) -> dict[str, list[Commit]]:
        brought: dict[str, list[Commit]] = {}
        for commit, merge in self._arrivals.items():
            if commit != merge:
                brought.setdefault(merge, []).append(self._commits[commit])
        return brought

    @cached_property
    def _arrivals(self) -> dict[str, str]:
        arrivals = {commit.id: commit.id for commit in self._first_parents[0]}
        for merge in reversed(self._first_parents[0]):
            brought = list(merge.parents[1:])
            for commit in brought:
                if commit in self._commits and commit not in arrivals:
                    arrivals[commit] = merge.id
                    brought += self._commits[commit].parents
        return arrivals

    def since(self, base: str) -> list[Commit]:
        """The commits that `base` lacks, newest first."""
        if base not in self._since:
            if base not in self:  # rewritten since: count from where it forked
                fork = self._git.ask("merge-base", base, self._tip)
                self._since[base] = self.since(fork) if fork else list(self._commits.values())
                return self._since[base]
            newer, wanted, known = [], {self._tip}, {base}
            for commit in self._commits.values():
                if wanted <= known:
                    break
                wanted.discard(commit.id)
                if commit.id in known:
                    known.update(commit.parents)
                else:
                    newer.append(commit)
                    wanted.update(commit.parents)
            self._since[base] = newer
        return self._since[base]

    def newest(self, count: int) -> list[Commit]:
        return list(self._commits.values())[:count]

    def touching(self, paths: set[str], commits: list[Commit]) -> list[Commit]:
        """Those of `commits` that changed one of these files or folders. Merges do not count."""
        plain = [commit for commit in commits if len(commit.parents) < 2]
        if unread := listing(commit.id for commit in plain if commit.id not in self._touched):
            for commit in read_changes(self._git, "--no-walk", "--stdin", "-t", stdin=unread):
                self._touched[commit.id] = [sys.intern(change.path) for change in commit.changes]
        return [commit for commit in plain if "." in paths or not paths.isdisjoint(self._touched[commit.id])]


def commit_then(git: Git, location: Location, tip: str, past: Past) -> str | None:
    """What the branch that ends in `tip` pointed to, or None if its history starts later."""
    if past.repository == location.shared.resolve():
        return past.commit
    history = History(git, tip)
    commit = history.on(past.day) if past.time is None else history.at(past.time)
    return commit.id if commit else None
