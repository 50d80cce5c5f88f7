"""The name that a commit wrote where another had stood. It is a guess, so it gives only a likely fix."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from stilltrue.codebase.history.moves import whereabouts
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import is_code, is_quoted, lines_with, may_declare
from stilltrue.errors import TextError
from stilltrue.patterns import regex

_MOST_FILES, _MOST_CHANGED_FILES, _MOST_SITES, _MOST_LINKS = 20, 60, 10, 4
_LEAST_AGREEMENT = 0.75
_DECLARATION_OR_IMPORT = regex(r"\b(?:(?:def|fn|func|function|class|struct|type|const) $|import\b|use )")
_PART = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

_Numbered = list[tuple[int, str]]


class Successor(NamedTuple):
    name: str
    files: list[str]  # those that declare or quote it today


def successor_of(code: WordIndex, word: str, step: int) -> Successor | None:
    """Find what took the word's place at that step, and follow it to today if it was replaced in its turn."""
    with suppress(TextError):  # without the content of a file the name is still gone
        return code.remember(("successor", word, step), lambda: _followed(code, word, step))
    return None


def _followed(code: WordIndex, word: str, step: int) -> Successor | None:
    files = [path for at, path in code.departures(word, step - 1) if at == step]
    for _ in range(_MOST_LINKS):
        if not (new := _replacement(code, word, files[:_MOST_FILES], step)):
            return None
        if not (homes := _homes(code, new, files[:_MOST_FILES], step)):
            return None  # it is a library's, or a local variable
        if any(lines_with(new, code.text(path, step - 1)) for path in {*homes, *files[:_MOST_FILES]}):
            return None  # it was there already, with a job of its own
        places = (path if code.blob(path, code.tip) else whereabouts(code, path, step)[1] for path in homes)
        if today := [path for path in places if path and _is_home(new, code.text(path, code.tip))]:
            return Successor(new, today)
        word, files = new, [*dict.fromkeys([*homes, *files])]
        later = (at for at in code.changes(homes[0], step) if not lines_with(word, code.text(homes[0], at)))
        if not (step := next(later, 0)):
            return None
    return None


def _is_home(word: str, text: str) -> bool:
    """Whether the file defines the word. A list of imports looks like a list of fields, so it is left out."""
    text = re.sub(r"\b(?:import|use|export)\b[^;{(=\n]*[{(][\w\s,:]*[})]", "", text) if word in text else ""
    return may_declare(word, text) or is_quoted(word, text)


def _homes(code: WordIndex, word: str, files: list[str], step: int) -> list[str]:
    if found := [path for path in files if _is_home(word, code.text(path, step))]:
        return found
    changed = [each.path for each in code.changes_at(step) if is_code(each.path)]
    return [path for path in changed[:_MOST_CHANGED_FILES] if _is_home(word, code.text(path, step))]


def _replacement(code: WordIndex, word: str, files: list[str], step: int) -> str | None:
    """The name on which the word's lines agree. One line is enough only for a name that resembles it."""
    votes: Counter[str] = Counter()
    for path in files:
        votes.update(_in_its_place(word, code.text(path, step - 1), code.text(path, step)))
    total = votes.total()
    del votes[""]
    for new, count in votes.most_common(1):
        is_alike = (new.isupper(), new[0].isupper()) == (word.isupper(), word[0].isupper())
        is_agreed = count >= _LEAST_AGREEMENT * votes.total() and 2 * count > total
        if is_alike and is_agreed and (count > 1 or _is_akin(word, new)):
            return new
    return None


def name_words(name: str) -> list[str]:
    """The words of which names are made, in lower case: `maxRetries` gives "max" and "retries"."""
    return [*map(str.lower, _PART.findall(name))]


def _is_akin(word: str, new: str) -> bool:
    return not {*name_words(word)}.isdisjoint(name_words(new))


@lru_cache(maxsize=2**5)  # one edit often takes many names
def _edit(before: str, after: str) -> tuple[list[str], list[str], _Numbered, _Numbered]:
    """The lines of each version that are not blank, and then those that went and that came."""
    old, new = ([*filter(None, map(str.strip, text.split("\n")))] for text in (before, after))
    went, came = (
        [(at, line) for at, line in enumerate(lines) if line not in others]
        for lines, others in ((old, set(new)), (new, set(old)))
    )
    return old, new, went, came


def _in_its_place(word: str, before: str, after: str) -> Iterator[str]:
    """For each line that had the word, the name in the one new line that is otherwise the same.

    A use that went with no such line gives "", which counts against any name.
    """
    old, new, went, came = _edit(before, after)
    name = r"[\w-]" if "-" in word else r"[\w$]"
    own = re.compile(rf"(?<!{name}){re.escape(word)}(?!{name})")
    sites = [(at, line) for at, line in went if word in line and own.search(line)]

    def name_at(at: int, line: str) -> str:
        head, *rest = own.split(line)
        if not any(each.startswith(head) for _, each in came):
            return ""  # which spares making the pattern
        # A call may get other arguments, if something leads up to it.
        is_call = rest[0].startswith("(") and bool(re.search(r"\w", head)) and not may_declare(word, line)
        tail = r"\(.*" if is_call else r"\1".join(map(re.escape, rest)).replace(r"\1", r"(?:\1)")
        shape = re.compile(rf"{re.escape(head)}((?!\d){name}+){tail}")
        fitting = [(there, found[1]) for there, each in came if (found := shape.fullmatch(each))]
        # Short lines are all alike, so there the place counts: it must have a neighbour that the old one had.
        if len(re.findall(r"\w+", head if is_call else "".join([head, *rest]))) < 4 or len(fitting) > 1:
            sides = (slice(max(0, at - 1), at), slice(at + 1, at + 2))
            fitting = [
                (there, each)
                for there, each in fitting
                if old[sides[0]] == new[max(0, there - 1) : there]
                or old[sides[1]] == new[there + 1 : there + 2]
            ]
        # A line that stood beside it, and was only edited, has not taken its place.
        edited = {found[1] for _, each in went if (found := shape.fullmatch(each))}
        if len(names := {each for _, each in fitting} - {word}) == 1 and names.isdisjoint(edited):
            name_there = names.pop()
            # Any function may come to be declared where another was.
            if _is_akin(word, name_there) or not re.search(r"\b(?:def|fn|func|function) $", head):
                return name_there
        return ""

    for at, line in sites[:_MOST_SITES]:
        if (there := name_at(at, line)) or not _DECLARATION_OR_IMPORT.search(own.split(line)[0]):
            yield there
