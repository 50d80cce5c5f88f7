"""A diff as a history of two steps, so that whatever reads a branch can read a diff."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from stilltrue.codebase.history.branch import ABSENT, StepChange
from stilltrue.codebase.history.merged import merged_paths
from stilltrue.codebase.history.word_index import WordIndex, spellings, stems_of
from stilltrue.codebase.history.words import is_code, is_generated, is_test_code, words_in, words_only_in
from stilltrue.codebase.repos.diffs import Diff
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import FOLDER, CommitSnapshot, Snapshot
from stilltrue.codebase.symbols.sources import SourceFile
from stilltrue.errors import TextError
from stilltrue.git.log import Commit
from stilltrue.git.process import GitError
from stilltrue.paths import file_name

BASE, HEAD = 0, 1

_SEARCHES_ALONE = 4
_MOST_WORDS_SEARCHED = 150  # for more, reading the words of every file is quicker than `git grep`


class DiffHistory(WordIndex):
    """Step 0 is the diff's base, and step 1 its head. With no diff, both are the repo's judged commit.

    It costs what the diff holds: the other files are listed or searched only when a question needs them.
    """

    is_diff = True
    tip = HEAD

    def __init__(self, repo: Repo, holds_vault: bool, wanted: set[str], diff: Diff | None = None) -> None:
        super().__init__(repo, holds_vault, wanted)
        self._diff = diff
        self._between: dict[str, int] = {}
        self.expected: set[str] = set()  # the words that may be asked for
        self._searched: set[str] = set()
        self._searches = 0
        self._found: dict[str, set[str]] = defaultdict(set)
        self._holders: dict[str, list[str]] = {}
        self._changed_holders: dict[str, list[str]] = {}

    def beside(self, repo: Repo, holds_vault: bool) -> "DiffHistory":
        """Another repo, which the diff leaves as it is, ready for the same words."""
        other = DiffHistory(repo, holds_vault, self.wanted)
        other.expected = self.expected
        return other

    def count_commits_between(self) -> None:
        """Let the commits that lead from the base to the head count, as those of a merged branch do."""
        if self._diff and self._diff.head.commit:
            with suppress(GitError):  # the base is no commit
                span = f"{self._diff.base.commit}..{self._diff.head.commit}"
                between = self.repo.git.text("rev-list", span, "--").split()
                self._between = dict.fromkeys(between, HEAD) if len(between) > 1 else {}

    def has_merged(self, since: int) -> bool:
        return bool(self._between)

    def merged(self, since: int) -> dict[str, int]:
        return self._between

    def snapshot(self, step: int) -> Snapshot:
        return self._diff[step] if self._diff else self.repo.judged

    def snapshot_before(self, step: int) -> CommitSnapshot:
        return self._diff.base if self._diff else self.repo.judged

    def cause(self, step: int, path: str, word: str) -> Commit | None:
        return None

    @cached_property
    def today(self) -> Mapping[str, str]:
        with suppress(TextError):  # a repo with no commit has no files
            return _Blobs(self.snapshot(HEAD))
        return {}

    @cached_property
    def changed(self) -> list[StepChange]:
        """What the diff does to each file."""
        if not self._diff:
            return []
        before = _Blobs(self._diff.base)
        changes = []
        for path in self._diff.head.differences(self._diff.base):
            with suppress(TextError):  # it is too large to be code
                if (old := before.get(path)) != (new := self.today.get(path)):
                    changes.append(StepChange(path, old, new, self._words_gone(path, old, new)))
        return changes

    def _words_gone(self, path: str, before: str | None, after: str | None) -> str:
        if not before or not is_code(path):
            return ""
        try:
            new = self.file(path, after).data if after else b""
            return words_only_in(path, self.file(path, before).data, new)
        except TextError:
            return ABSENT

    @cached_property
    def changed_words(self) -> set[str]:
        """All that the diff may bear on: the words and the names of the files that it changes."""
        words = set[str]()
        for path, before, after, _ in self.changed:
            words.update([file_name(path)] if before and after else map(file_name, path.split("/")))
            words.update(() if after else stems_of(path))
            with suppress(TextError):
                data = self.file(path, before).data if before and is_code(path) else b""
                words.update(() if is_generated(path, data) else words_in(data))
        # A name that came with one commit may have got another value with the next.
        for path in filter(is_code, merged_paths(self, BASE)):
            with suppress(TextError):
                data = self.file(path, blob).data if (blob := self.today.get(path)) else b""
                words.update(() if is_generated(path, data) else words_in(data))
        return words

    def changed_line(self, path: str, words: Iterable[str]) -> int:
        """The line of the head at which the diff changes a file.

        Where it takes out one of the words, or first.
        """
        from difflib import SequenceMatcher

        with suppress(TextError):
            old, new = self.lines(path, BASE), self.lines(path, HEAD)
            hunks = [
                each[1:4] for each in SequenceMatcher(None, old, new).get_opcodes() if each[0] != "equal"
            ]
            for word in words:
                for start, end, line in hunks:
                    if found := [at for at in range(start, end) if word.encode() in old[at]]:
                        return max(1, min(line + found[0] - start + 1, len(new) - 1))
            return max(1, min(hunks[0][2] + 1, len(new) - 1)) if hunks else 1
        return 1

    def edits(self, steps: range) -> Iterator[list[StepChange]]:
        return (self.changed for _ in steps)

    def file(self, path: str, blob: str) -> SourceFile:
        if self._between and blob not in (self.today.get(path), _Blobs(self.snapshot(BASE)).get(path)):
            return super().file(path, blob)
        source = self.snapshot(HEAD if self.today.get(path) == blob else BASE).source(path)
        if source is None:
            raise self.lack_of(path)
        return source

    def changed_holders(self, word: str, since: int, is_wanted: Callable[[str], bool] = bool) -> list[str]:
        if word not in self._changed_holders:
            changed = (each.path for each in self.changed if is_code(each.path))
            self._changed_holders[word] = [path for path in changed if self.holds(path, word, BASE)]
        return [*filter(is_wanted, self._changed_holders[word])] if since == BASE else []

    def suspects_of_all(self, terms: Iterable[Sequence[str]], since: int) -> set[str]:
        """Only those that the diff changes."""
        files = {each.path for each in self.changed}
        for words in terms:
            files = files and files & {path for word in words for path in self.changed_holders(word, since)}
        return files

    def has_today(self, word: str) -> bool:
        # Mostly an edited file still has the word, and then no other need be searched.
        is_kept = any(is_code(each.path) and self.holds(each.path, word, HEAD) for each in self.changed)
        return is_kept or super().has_today(word)

    def _holders_of(self, word: str) -> list[str]:
        if len(self.expected) > _MOST_WORDS_SEARCHED:
            return super()._holders_of(word)
        if word not in self._holders:
            if word not in self._searched:
                # A search costs by the word, and an edit mostly needs one word. After that, all go together.
                others = self.expected if self._searches >= _SEARCHES_ALONE else ()
                self._search({word, *spellings(word), *others} - self._searched)
            self._holders[word] = sorted(
                path for path in self._found[word] if is_code(path) and self._holds_today(path, word)
            )
        return self._holders[word]

    def is_tested(self, word: str) -> bool:
        if len(self.expected) > _MOST_WORDS_SEARCHED:
            return super().is_tested(word)
        self.holders_today(word)  # its search covers the tests too
        return any(self._holds_today(path, word) for path in self._found[word] if is_test_code(path))

    def _holds_today(self, path: str, word: str) -> bool:
        with suppress(TextError):
            return self.holds(path, word, HEAD)
        return False

    def _search(self, words: set[str]) -> None:
        self._searched |= words
        self._searches += 1
        try:
            matches = self.snapshot(HEAD).search(sorted(words)) if self.today else []
        except GitError as error:  # a word that could not be sought is not known to be gone
            if not self._diff:
                return  # a damaged repo beside the diff's is left out, as it is from an audit
            self._searched -= words
            raise TextError(f"git cannot search {self.repo.name}: {error}") from error
        for path, match in matches:
            for word in words_in(match.encode()):
                self._found[word].add(path)


class _Blobs(Mapping[str, str]):
    """Git's id for each file of a snapshot, which is looked up only when it is asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __getitem__(self, path: str) -> str:
        entry = self._snapshot.entry(path) if path else None
        if entry is None or entry.kind == FOLDER:
            raise KeyError(path)
        return entry.id

    def __bool__(self) -> bool:
        return True

    @cached_property
    def _paths(self) -> list[str]:
        return self._snapshot.files()

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
