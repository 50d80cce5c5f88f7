"""A repo's judged branch as numbered steps, and what each step did to its files.

Side branches revive dead code, so the steps are first parents. Step 0 is the oldest. Each commit is read
once on a machine, and only as far back as a note asks.
"""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeVar

from stilltrue.codebase.history.reads import ANY_MERGE, Memory, Reads, as_named, as_within
from stilltrue.codebase.history.words import is_code, words_only_in
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import CommitSnapshot, Snapshot
from stilltrue.codebase.roles import is_obsidian_file
from stilltrue.codebase.symbols.parsing import MAX_SOURCE_BYTES
from stilltrue.codebase.symbols.sources import SourceFile
from stilltrue.errors import TextError
from stilltrue.git.log import Commit, listing, read_changes
from stilltrue.paths import file_name, folders_of

T = TypeVar("T")
_Pair = tuple[str, str | None, str | None]  # a path, and two of its blobs

ABSENT = "?"  # in place of the words of a file whose content git lacks


class StepChange(NamedTuple):
    """What one step did to one file."""

    path: str
    before: str | None  # blobs
    after: str | None
    left: str  # the words of the lines of code that went, with spaces between


class BranchHistory:
    """The files of a repo at each step of its judged branch."""

    is_diff = False

    def __init__(self, repo: Repo, holds_vault: bool) -> None:
        self.repo, self.holds_vault = repo, holds_vault
        self._earlier: dict[str, list[tuple[int, str | None]]] = defaultdict(
            list
        )  # minus the step, its `before`
        self._answers: Memory = {}
        self.files_read = Reads()
        self.misses = 0  # how often git lacked what was asked for
        self._reached: int | None = None

    @cached_property
    def commits(self) -> list[Commit]:
        return self.repo.history.chain[::-1]

    @cached_property
    def tip(self) -> int:
        return len(self.commits) - 1

    @cached_property
    def today(self) -> Mapping[str, str]:
        """The blob of each file."""
        rows = (
            row.partition("\t")
            for row in self.repo.git.fields("ls-tree", "-rz", "--full-tree", self.repo.revision.commit)
        )
        return {path: details.rpartition(" ")[2] for details, _, path in rows}

    @cached_property
    def has_code(self) -> bool:
        """Whether it is a code repo: any that holds no vault is, though its last file may be gone.

        Hidden files, such as our own settings and a workflow, are in any vault, so they do not count.
        """
        return not self.holds_vault or any(is_code(path) for path in self.today if not path.startswith("."))

    @cached_property
    def landings(self) -> dict[str, int]:
        """The step that brought each commit to the branch."""
        by_id = {commit.id: commit for commit in self.repo.history.newest(sys.maxsize)}
        steps: dict[str, int] = {}
        for step, commit in enumerate(self.commits):
            waiting = [commit.id]
            while waiting:
                if (name := waiting.pop()) not in steps and name in by_id:
                    steps[name] = step
                    waiting += by_id[name].parents
        return steps

    @cached_property
    def authored(self) -> list[tuple[int, int]]:
        """When each commit was authored, with the step that brought it. The earliest is first."""
        commits = self.repo.history.newest(sys.maxsize)
        return sorted((commit.authored, self.landings[commit.id]) for commit in commits)

    @cached_property
    def _merges(self) -> list[int]:
        return [step for step, commit in enumerate(self.commits) if len(commit.parents) > 1]

    def has_merged(self, since: int) -> bool:
        """Whether that step or a later one is a merge."""
        found = bool(self._merges) and self._merges[-1] >= since
        self.files_read.update(() if found else [ANY_MERGE])
        return found

    def merged(self, since: int) -> dict[str, int]:
        """The merges from that step on and the commits that they brought, each with its step."""
        return {
            commit.id: step
            for step in self._merges[bisect_left(self._merges, since) :]
            for commit in (self.commits[step], *self.repo.history.brought_by(self.commits[step].id))
        }

    def step_at(self, time: int) -> int:
        """The step at which the branch stood then."""
        commit = self.repo.history.at(time)
        return self.landings[commit.id] if commit else 0

    def reach(self, step: int) -> Iterator[tuple[int, StepChange]]:
        """Learn what the steps after this one did. Yields what is news, newest first."""
        steps = range(self.tip if self._reached is None else self._reached, step, -1)
        for number, edits in zip(steps, self.edits(steps) if steps else (), strict=True):
            self._reached = number - 1
            for edit in edits:
                if edit.path not in self._earlier and edit.path not in self.today:
                    self._learn(self._by_name, edit.path)
                self._earlier[edit.path].append((-number, edit.before))
                yield number, edit

    def has_read(self, step: int) -> bool:
        return self.repo.sources.cache.get(f"edits {self.commits[step].id}") is not None

    def edits(self, steps: range) -> Iterator[list[StepChange]]:
        """What each of these steps did, from the cache or else from git."""
        cache, names = self.repo.sources.cache, [self.commits[step].id for step in steps]
        rows = dict(zip(names, cache.get_each(f"edits {name}" for name in names), strict=True))
        if unread := listing(name for name in names if rows[name] is None):
            commits = read_changes(self.repo.git, "--no-walk", "--stdin", merges="brought", stdin=unread)
            changes = {
                commit.id: [(path, was[0].blob if was else None, blob) for path, blob, was in commit.changes]
                for commit in commits
            }
            left = self.only_in(change for each in changes.values() for change in each)
            for name, each in changes.items():
                rows[name] = found = [(*change, left.get(change, "")) for change in each]
                if all(edit[-1] != ABSENT for edit in found):
                    cache.put(f"edits {name}", found)
        return ([*map(StepChange._make, rows.pop(name) or ())] for name in names)

    def changes_at(self, step: int) -> list[StepChange]:
        return self.remember(("changes", step), lambda: next(self.edits(range(step, step + 1))))

    def only_in(self, pairs: Iterable[_Pair]) -> dict[_Pair, str]:
        """The words of the lines of code that one version of a file has, and the other lacks."""
        # A file at a time, as each of its versions is in two pairs that follow each other.
        pairs = sorted((pair for pair in pairs if pair[1] and is_code(pair[0])), key=itemgetter(0))
        runs = [
            (blob, len(list(run))) for blob, run in groupby(b for pair in pairs for b in pair[:0:-1] if b)
        ]
        read = zip(self.repo.git.read_each([blob for blob, _ in runs]), runs, strict=True)
        contents = (data for data, (_, count) in read for _ in range(count))
        found = {}
        for pair in pairs:
            others, data = next(contents) if pair[2] else b"", next(contents)
            self.misses += data is None or others is None
            for blob, content in ((pair[1], data), (pair[2], others)):
                if blob and content is not None:  # the rules will ask for many of these
                    self.repo.sources.keep(blob, pair[0], content)
            found[pair] = ABSENT if data is None else words_only_in(pair[0], data, others or b"")
        return found

    def file(self, path: str, blob: str) -> SourceFile:
        def read() -> bytes:
            if found := self.repo.git.read(blob):
                return found.data[: MAX_SOURCE_BYTES + 1]
            raise self.lack_of(path)

        return self.repo.sources.file(blob, path, read)

    def lack_of(self, path: str) -> TextError:
        self.misses += 1
        return TextError(f"git lacks a version of {path} in {self.repo.name}. Fetch it, or run `git fsck`")

    def source(self, path: str, step: int) -> SourceFile | None:
        """The file as that step left it, if it was there."""
        blob = self.version(path, step)
        return self.file(path, blob) if blob else None

    def lines(self, path: str, step: int) -> list[bytes]:
        source = self.source(path, step)
        return _lines(source) if source else []

    def remember(self, key: object, compute: Callable[[], T]) -> T:
        """Compute a value once in this run."""
        return self.files_read.remember(self._answers, key, compute)

    def cause(self, step: int, path: str, word: str) -> Commit | None:
        """The commit to name for what a step did to a word of a file. A merge is looked into."""
        commit = self.commits[step]
        if len(commit.parents) < 2:
            return commit
        from stilltrue.codebase.history.causes import real_cause

        return self.remember(("cause", step, path, word), lambda: real_cause(self.repo, commit, path, word))

    def snapshot(self, step: int) -> Snapshot:
        return self.snapshot_before(step + 1)

    def snapshot_before(self, step: int) -> CommitSnapshot:
        """The files that the step changed. Unlike its outcome in a diff, they are always a commit's."""
        if found := self.repo.at(self.commits[step - 1].id):
            return found
        raise TextError(f"git cannot read {self.repo.name}. Run `git fsck` there")

    def blob(self, path: str, step: int) -> str | None:
        """Git's id for the file as that step left it. Of today's, only its presence is noted as read."""
        if step == self.tip:
            self.files_read.add(as_within(path))
        return self._blob(path, step)

    def version(self, path: str, step: int) -> str | None:
        """The same, for a caller that will read the file."""
        if step == self.tip:
            self.files_read.add(path)
        return self._blob(path, step)

    def _blob(self, path: str, step: int) -> str | None:
        if (earlier := self._earlier.get(path)) and -earlier[0][0] > step:
            return earlier[bisect_left(earlier, (-step,)) - 1][1]
        return self.today.get(path)

    def has_changed(self, path: str, since: int) -> bool:
        """Whether a later step changed the file. No commit undoes a yes, so it stays cached."""
        if (earlier := self._earlier.get(path)) and -earlier[0][0] > since:
            return True
        self.files_read.add(path)
        return False

    def changes(self, path: str, since: int) -> list[int]:
        """The later steps that changed the file, oldest first."""
        self.files_read.add(path)
        earlier = self._earlier.get(path, [])
        return [-step for step, _ in reversed(earlier[: bisect_left(earlier, (-since,))])]

    @cached_property
    def _by_name(self) -> dict[str, dict[str, list[str]]]:
        by_name: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for path in self.today:
            self._learn(by_name, path)
        return by_name

    @staticmethod
    def _learn(by_name: dict[str, dict[str, list[str]]], path: str) -> None:
        for place in () if is_obsidian_file(path) else (path, *folders_of([path])):
            by_name[file_name(place)].setdefault(place, []).append(path)

    def paths_named(self, file: str) -> list[str]:
        """Every file and folder with this one's name, at any step that was reached."""
        self.files_read.add(as_named(file))
        return sorted(self._by_name.get(file_name(file), ()))

    def files_of(self, path: str) -> list[str]:
        """A file itself, or all that a folder held at any step that was reached."""
        self.files_read.add(as_within(path))
        return self._files_of(path)

    def _files_of(self, path: str) -> list[str]:
        return self._by_name.get(file_name(path), {}).get(path, [])

    def is_folder(self, path: str) -> bool:
        self.files_read.add(as_named(path))
        return path not in self._files_of(path)

    def has(self, path: str, step: int) -> bool:
        if step == self.tip:
            self.files_read.add(as_named(path))
        return any(self._blob(file, step) for file in self._files_of(path))


@lru_cache(maxsize=48)
def _lines(source: SourceFile) -> list[bytes]:
    return source.data.replace(b"\r\n", b"\n").split(b"\n")
