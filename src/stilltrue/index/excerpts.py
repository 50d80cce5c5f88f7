"""The part of a text that shows why a search found it."""

import re
from collections.abc import Iterable, Sequence
from math import sqrt
from typing import NamedTuple

from stilltrue.index.sections import sections
from stilltrue.index.words import Term, spaced
from stilltrue.vault.note import Note

_SNIPPET_LENGTH = 160
_LONGEST_WORD = 20
_MOST_LINES = 2000  # from the top of a note


class Excerpt(NamedTuple):
    heading: str | None
    snippet: str


class Sought:
    """The terms of a search as they can be told in a line: roughly, without the index's stemmer."""

    def __init__(self, terms: Iterable[Term], signs: Iterable[str] = ()) -> None:
        self._patterns = [*map(_pattern, terms), *(re.compile(re.escape(sign)) for sign in signs)]

    def found_in(self, text: str) -> set[int]:
        folded = spaced(text)
        return {number for number, pattern in enumerate(self._patterns) if pattern.search(folded)}

    def snippet(self, text: str) -> str:
        """The stretch that holds most of the terms."""
        line = " ".join(text[:100_000].split())
        starts = range(0, max(1, len(line) - _SNIPPET_LENGTH // 2), _SNIPPET_LENGTH // 2)
        start = max(starts, key=lambda start: len(self.found_in(line[start : start + _SNIPPET_LENGTH])))
        end = start + _SNIPPET_LENGTH
        if start:  # back to the start of a word that was cut
            start = line.rfind(" ", start - _LONGEST_WORD, start) + 1 or start
        return "…" * (start > 0) + line[start:end] + "…" * (end < len(line))


def _pattern(term: Term) -> re.Pattern[str]:
    word = "".join(term.tokens)
    if len(word) <= 3 and word.isascii() and len(term.tokens) == 1:  # it is inside too many others
        return re.compile(rf"{word}(?<![^\W_]{word})")
    return re.compile(r"[\W_]{0,3}+".join(word[: max(4, len(word) - 3)]))


def excerpt(note: Note, sought: Sought, section: int = -1) -> Excerpt:
    """The line that holds most of the terms, else the first of prose; from this section, if one is given."""
    parts = sections(note)
    parts = parts[section : section + 1] or parts
    found = [sought.found_in(f"{part.heading or ''}\n{part.text[:100_000]}") for part in parts]
    # A term that is all over the note tells little of where to look.
    weights = {term: 1 / sqrt(sum(term in each for each in found)) for term in set().union(*found)}

    def weight(terms: set[int]) -> float:
        return sum(weights.get(term, 0) for term in sorted(terms))

    def fit(at: int) -> tuple[float, bool]:
        in_heading = weight(sought.found_in(parts[at].heading or ""))
        return weight(found[at]) + in_heading / 2, any(
            not _is_hidden(line) for line in _prose(parts[at].text)
        )

    filled = [at for at, part in enumerate(parts) if _prose(part.text) or found[at]]
    if not filled:
        return Excerpt(None, "")
    at = max(filled, key=fit)
    # A heading may have nothing under it but the next.
    lines = next(filter(None, (_prose(part.text) for part in (*parts[at:], *parts))), [""])
    best = max(lines, key=lambda line: (weight(sought.found_in(line)), not _is_hidden(line)))
    return Excerpt(parts[at].heading, sought.snippet(best))


def _prose(text: str) -> Sequence[str]:
    lines = map(str.strip, text.split("\n", _MOST_LINES)[:_MOST_LINES])
    return [line for line in lines if line and not line.startswith(("#", "```", "---", "==="))]


def _is_hidden(line: str) -> bool:
    return line.startswith(("%%", "<!--"))
