"""Finding the versions of a repo's cited files that a note's writer may have seen."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice

from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import FILE, CommitSnapshot
from stilltrue.codebase.roles import is_obsidian_file
from stilltrue.git.log import Commit, read_changes
from stilltrue.paths import file_name
from stilltrue.prose.binding.dating import Moment
from stilltrue.vault.stamps import PENDING_DAYS

# A note is often committed after its code has moved on, and sometimes before its code is.
_SECONDS_BEFORE, _MOST_BEFORE = 30 * 86400, 8
_SECONDS_AFTER, _MOST_AFTER = int(PENDING_DAYS.total_seconds()), 3


class CodeLog:
    """The history of one repo's cited files, read with a few git processes."""

    def __init__(self, repo: Repo, names: Collection[str], since: int | None, holds_vault: bool) -> None:
        """`names` are the cited files' names, and `since` is the earliest time at which one was cited."""
        self.repo, self.holds_vault = repo, holds_vault
        self._names, self._since = names, since
        self._nearby: dict[tuple[str, Moment], list[CommitSnapshot]] = {}

    @cached_property
    def _changes(self) -> dict[str, list[Commit]]:
        """The commits that changed each cited file, by its path and newest first."""
        start = max(0, (self._since or 0) - _SECONDS_BEFORE)
        changes = defaultdict(list)
        for commit in read_changes(self.repo.git, f"--max-age={start}", self.repo.revision.commit):
            for path, _, _ in commit.changes:
                if file_name(path) in self._names:
                    changes[path].append(commit._replace(changes=()))
        return dict(changes)

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in sorted({*self.repo.judged.files(), *self._changes}):
            if file_name(path) in self._names and not is_obsidian_file(path):
                paths[file_name(path)].append(path)
        return dict(paths)

    def paths_named(self, file: str) -> list[str]:
        """The paths that have this file's name today, or had it since the oldest citation."""
        return self._paths.get(file_name(file), [])

    def likely(self, path: str, moment: Moment) -> Iterator[CommitSnapshot]:
        """The versions that the file had when the reference was written, the likeliest first."""
        changes = self._changes.get(path, [])
        if moment.commit and self.holds_vault and self.repo.at(moment.commit):
            commits = [moment.commit]
        elif moment.time is not None:
            commits = [merged.id] if (merged := self.repo.history.at(moment.time)) else []
        elif moment.days:
            days = {day.isoformat() for day in moment.days}
            commits = [commit.id for day in moment.days if (commit := self.repo.history.on(day))]
            commits += [change.id for change in changes if change.day in days]
        else:
            commits = [self.repo.revision.commit, *(change.id for change in changes)]
        return self._versions(path, commits)

    def nearby(self, path: str, moment: Moment) -> list[CommitSnapshot]:
        """The versions of the weeks around the moment: the earlier ones, then the later."""
        if (path, moment) not in self._nearby:
            self._nearby[path, moment] = [*self._earlier(path, moment), *self.later(path, moment)]
        return self._nearby[path, moment]

    def _earlier(self, path: str, moment: Moment) -> list[CommitSnapshot]:
        if moment.span is None:
            return []
        first, last = moment.span
        changes = self._changes.get(path, [])
        before = (change for change in changes if first - _SECONDS_BEFORE <= change.time <= last)
        commits = (commit for change in before for commit in (change.id, *change.parents[:1]))
        return list(islice(self._versions(path, commits), _MOST_BEFORE))

    def later(self, path: str, moment: Moment) -> list[CommitSnapshot]:
        """The versions that were committed soon after the moment, the oldest first."""
        if moment.span is None:
            return []
        last = moment.span[1]
        changes = reversed(self._changes.get(path, []))
        commits = (change.id for change in changes if last < change.time <= last + _SECONDS_AFTER)
        return list(islice(self._versions(path, commits), _MOST_AFTER))

    def _versions(self, path: str, commits: Iterable[str]) -> Iterator[CommitSnapshot]:
        """Those of the commits that have the file, one for each content."""
        seen = set()
        for snapshot in filter(None, map(self.repo.at, commits)):
            entry = snapshot.entry(path)
            if entry and entry.kind == FILE and entry.id not in seen:
                seen.add(entry.id)
                yield snapshot
