"""Which files of a repo held a word, on any day."""

import re
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from functools import cached_property, lru_cache
from typing import TypeVar

from stilltrue.codebase.history.branch import ABSENT, BranchHistory
from stilltrue.codebase.history.reads import as_departure, as_rarer, as_tested, in_file
from stilltrue.codebase.history.tested import GroupOfTests, groups_of_tests
from stilltrue.codebase.history.words import (
    extents,
    is_code,
    is_generated,
    lines_holding,
    syntax_of,
    without_comments,
    words_in,
)
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.repo import Repo
from stilltrue.errors import TextError
from stilltrue.patterns import has_bytes

T = TypeVar("T")

_MOST_KEPT, _FILES_AT_ONCE = 2000, 500
_MOST_WATCHED = 12  # of more holders only those that declare the word are read


@lru_cache(maxsize=2**14)
def spellings(word: str) -> list[str]:
    """The ways in which code may write a word: parsers derive `--dry-run` from `dry_run` or `DryRun`."""
    if "-" not in word:
        return [word]
    parts = word.strip("-").split("-")
    pascal = "".join(map(str.capitalize, parts))
    return [*dict.fromkeys([word, "-".join(parts), "_".join(parts), pascal, pascal[:1].lower() + pascal[1:]])]


@lru_cache(maxsize=2**14)
def source_words(word: str) -> list[str]:
    """The words that a serializer or a loader of settings may derive this word from."""
    snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|-", "_", word.strip("-")).lower()
    parts = word.split("_") if word.isupper() else []
    prefixes = ["_".join(parts[:count]) + "_" for count in range(max(2, len(parts) - 2), len(parts))]
    return [*dict.fromkeys([*spellings(word), *spellings(snake.replace("_", "-"))[1:], *prefixes])]


def endings(word: str) -> list[str]:
    """A long name without its first part or two, as code writes it that puts the name together."""
    parts = word.split("_")
    ends = ["_".join(parts[start:]) for start in (1, 2) if len(parts) - start > 2]
    return [*ends, *(f"_{end}" for end in ends)]


def stems_of(path: str) -> list[str]:
    """The names in a path without their suffixes, by which a module, package or script is known."""
    return (
        [name.lstrip(".").partition(".")[0] for name in path.split("/")]
        if not path.endswith(".md")
        else path.split("/")[:-1]
    )


def _words_key(path: str, blob: str) -> str:
    return f"words {syntax_of(path)} {blob}"


class WordIndex(BranchHistory):
    """A branch's history, with the files that held each word.

    It knows only the words that are `wanted`, so that its size is the vault's and not the code's.
    """

    def __init__(self, repo: Repo, holds_vault: bool, wanted: set[str]) -> None:
        super().__init__(repo, holds_vault)
        self.wanted = wanted
        self._left: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._words: dict[str, Set[str]] = {}
        self._absent: list[tuple[int, str]] = []  # steps that changed a source file whose content git lacks
        self.oldest_read = sys.maxsize
        self._losers = lru_cache(maxsize=_MOST_KEPT)(self._find_losers)
        self._suspects = lru_cache(maxsize=_MOST_KEPT)(self._find_suspects)

    def read_back_to(self, step: int) -> None:
        """Learn which words the steps after this one took out."""
        if step >= self.oldest_read:
            return
        self.oldest_read = step
        for number, edit in self.reach(step):
            if edit.left == ABSENT and language_of(edit.path):
                self._absent.append((number, edit.path))
            place, words = (number, edit.path), edit.left.split()
            # A diff is read before its words are known.
            for word in words if self.is_diff else self.wanted.intersection(words):
                self._left[word].append(place)

    def _text(self, path: str, blob: str) -> str:
        def read(data: bytes) -> str:
            return "" if is_generated(path, data) else without_comments(path, data).decode(errors="replace")

        return self.file(path, blob).text(path.rpartition("/")[2], read)

    def text(self, path: str, step: int) -> str:
        """A file's code as that step left it, without comments."""
        return self.text_of(path, self.version(path, step))

    def text_of(self, path: str, blob: str | None) -> str:
        """The same for any version of the file."""
        return self._text(path, blob) if blob else ""

    def found_in(self, path: str, step: int, read: Callable[[str], T], signs: Sequence[str] = ()) -> T:
        """What a function finds in the file's `text`. That is plain data, and cached for each version.

        With `signs`, a file that has none of them counts as empty, which spares taking its comments out.
        """
        table = self.repo.sources.cache.table(f"{read.__name__} in {self.repo.name}")
        if (key := (path, self.version(path, step))) not in table:
            may_have = not signs or any(has_bytes(self.data(*key), each.encode()) for each in signs)
            table[key] = read(self.text_of(*key) if may_have else "")
        found: T = table[key]
        return found

    def has_words(self, path: str, blob: str) -> bool:
        return self.repo.sources.cache.get(_words_key(path, blob)) is not None

    def words_of(self, path: str, blob: str) -> Set[str]:
        return self.wanted.intersection(self.all_words(path, blob))

    def all_words(self, path: str, blob: str) -> Collection[str]:
        cache, key = self.repo.sources.cache, _words_key(path, blob)
        if (known := cache.get(key)) is not None:
            return str(known).split()
        words = words_in(self._text(path, blob).encode())
        cache.put(key, " ".join(words))
        return words

    def _words_today(self) -> Iterator[tuple[str, Set[str] | None]]:
        """The wanted words of each file of code, or None if git lacks it."""
        files = [file for file in self.today.items() if is_code(file[0])]
        for start in range(0, len(files), _FILES_AT_ONCE):
            some = files[start : start + _FILES_AT_ONCE]
            cached = self.repo.sources.cache.get_each(_words_key(*file) for file in some)
            for (path, blob), words in zip(some, cached, strict=True):
                try:
                    yield (
                        path,
                        self.wanted.intersection(words.split()) if words else self.words_of(path, blob),
                    )
                except TextError:
                    yield path, None

    @cached_property
    def _holders_today(self) -> dict[str, list[str]]:
        holders = defaultdict(list)
        for path, words in self._words_today():
            if words is None and language_of(path):
                self._absent.append((max(self.changes(path, 0), default=0), path))
            for word in words or ():
                holders[word].append(path)
        return holders

    def _holders_of(self, word: str) -> list[str]:
        return self._holders_today.get(word, [])

    def holders_today(self, word: str) -> list[str]:
        self.files_read.add(word)
        return self._holders_of(word)

    def is_common(self, word: str, most: int) -> bool:
        """Whether more files than that hold the word today. A yes stays cached while others come."""
        found = len(self._holders_of(word)) > most
        self.files_read.add(as_rarer(word) if found else word)
        return found

    def few_holders(self, word: str, most: int) -> list[str]:
        """Today's holders, or none if they are more than that."""
        return [] if self.is_common(word, most) else self._holders_of(word)

    @cached_property
    def _tests(self) -> list[GroupOfTests]:
        return groups_of_tests(self)

    def is_tested(self, word: str) -> bool:
        """Whether a test has the word today. It may read them all, so it is only for a doubt."""
        self.files_read.add(as_tested(word))
        return any(group.has(word) for group in self._tests)

    @cached_property
    def _stems(self) -> set[str]:
        return {stem for path in self.today for stem in stems_of(path)}

    def has_stem(self, word: str) -> bool:
        """Whether it is the name of a module, a package or a script today."""
        self.files_read.add(word)
        return word in self._stems

    def has_today(self, word: str) -> bool:
        """Whether today's code has the word, also as a stem."""
        return any(self.is_common(each, 0) or each in self._stems for each in spellings(word))

    def may_have_had(self, word: str, since: int) -> bool:
        return self.is_common(word, 0) or self.has_departed(word, since)

    def may_have_lost(self, word: str, since: int) -> bool:
        """Whether a later step took out a line with the word, or changed a file that cannot be read."""
        return bool(self._absent) or any(self.has_departed(each, since) for each in spellings(word))

    def changed_holders(self, word: str, since: int, is_wanted: Callable[[str], bool] = bool) -> list[str]:
        """The files that may have held the word at that step, and that a later one changed."""
        files = [*filter(is_wanted, self.suspects(word, since))]
        if len(files) > _MOST_WATCHED:
            files = self.declarers(word, since, files)
        return [path for path in files if self.has_changed(path, since)]

    def require_readable(self, since: int) -> None:
        """Raises TextError if a later step changed a file that cannot be read, as any word may be in it."""
        if unread := sorted(path for step, path in self._absent if step > since):
            raise self.lack_of(unread[0])

    def departures(self, word: str, since: int) -> list[tuple[int, str]]:
        """Each later step that took a line with the word out of a file, and that file. Newest first."""
        self.files_read.add(as_departure(word))
        return self._departures(word, since)

    def _departures(self, word: str, since: int) -> list[tuple[int, str]]:
        places = self._left.get(word, [])
        return places[: bisect_left(places, -since, key=lambda place: -place[0])]

    def has_departed(self, word: str, since: int) -> bool:
        """Whether a later step took out a line with the word. No commit undoes a yes, so it stays cached."""
        if (places := self._left.get(word)) and places[0][0] > since:
            return True
        self.files_read.add(as_departure(word))
        return False

    def has_lost(self, path: str, word: str, since: int) -> bool:
        """Whether a later step took a line with the word out of this file."""
        if path in self._losers(word, since):
            return True
        self.files_read.add(in_file(word, path))
        return False

    def _find_losers(self, word: str, since: int) -> set[str]:
        return {path for _, path in self._departures(word, since)}

    def blob_for(self, word: str, path: str, step: int) -> str | None:
        """The version of a file, of which only the lines with the word will count."""
        if step == self.tip:
            self.files_read.add(in_file(word, path))
        return self._blob(path, step)

    def suspects(self, word: str, since: int) -> list[str]:
        """All the files that may have held the word at that step or later."""
        self.files_read.add(word)
        return self._suspects(word, since)

    def _find_suspects(self, word: str, since: int) -> list[str]:
        return sorted({*self._holders_of(word), *self._losers(word, since)})

    def suspects_of_all(self, terms: Iterable[Sequence[str]], since: int) -> set[str]:
        """Those that are suspects for some word of each term. Only the rarest term's holders are listed."""
        rarest, *others = sorted(terms, key=lambda words: sum(map(len, map(self._holders_of, words))))
        files = {path for word in rarest for path in self.suspects(word, since)}
        for words in others:
            lacking = files.difference(
                *map(self._holders_of, words), *(self._losers(w, since) for w in words)
            )
            self.files_read.update(in_file(word, path) for word in words for path in lacking)
            if not (files := files - lacking):
                break
        return files

    def holds(self, path: str, word: str, step: int) -> bool:
        blob = self.blob_for(word, path, step)
        if blob and blob not in self._words:
            self._words[blob] = self.words_of(path, blob)
        return bool(blob and word in self._words[blob])

    def learned(
        self, word: str, path: str, blob: str | None, read: Callable[["WordIndex", str, str, str | None], T]
    ) -> T:
        """What a function finds about a word in one version of a file. That is plain data, and cached.

        A commit bears on most mentions of a common word, but they then need only its own files read.
        """
        table, key = self.repo.sources.cache.table(f"learned {word}"), (read.__name__, path, blob)
        if key not in table:
            table[key] = read(self, word, path, blob)
        found: T = table[key]
        return found

    def data(self, path: str, blob: str | None) -> bytes:
        return self.file(path, blob).data if blob else b""

    def extract(self, path: str, word: str, step: int) -> str:
        """The lines with the word, each without a comment at its end."""
        return self.learned(word, path, self.blob_for(word, path, step), extract_of)

    def extent(self, path: str, word: str, step: int) -> str:
        """The code of all that may declare the word there, going by its indentation."""
        return self.learned(word, path, self.version(path, step), _extent_of)

    def may_declare(self, path: str, word: str, step: int) -> bool:
        return self.learned(word, path, self.blob_for(word, path, step), _has_extent)

    def declarers(self, word: str, step: int, among: Iterable[str]) -> list[str]:
        """Those of the files that may have declared the word at that step.

        A file that has lost no line with the word is judged by today's version, which spares reading.
        """
        lost = self._losers(word, step)
        likely = (path for path in among if path in lost or self.may_declare(path, word, self.tip))
        return [path for path in likely if self.may_declare(path, word, step)]


def extract_of(code: WordIndex, word: str, path: str, blob: str | None) -> str:
    data = code.data(path, blob)
    lines = b"".join(data[start:end] for start, end in lines_holding(word, data))
    return without_comments(path, lines).decode(errors="replace")


def _extent_of(code: WordIndex, word: str, path: str, blob: str | None) -> str:
    return without_comments(path, b"\n".join(extents(word, code.data(path, blob)))).decode(errors="replace")


def _has_extent(code: WordIndex, word: str, path: str, blob: str | None) -> bool:
    return any(extents(word, code.data(path, blob)))
