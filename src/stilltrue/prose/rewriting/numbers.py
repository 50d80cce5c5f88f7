"""Find the numbers of a sentence, and write another in the same spelling."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.codebase.literals.bindings import number_of
from stilltrue.codebase.literals.numbers import NUMBER_WORDS
from stilltrue.codebase.literals.units import scales_of, seconds_in
from stilltrue.patterns import regex
from stilltrue.prose.fixes import Rewrite

_BY_WORD = {word: number for number, words in NUMBER_WORDS.items() for word in words.split("|")}
_NUMBER = regex(
    r"(?<![\w.#§])(?P<number>(?:(?<![\w)])-)?(?:0x[\da-f][\da-f_]*|\d{1,3}(?:,\d{3})+(?!\d)|\d[\d_]*(?:\.\d+)?)"
    rf"|(?:{'|'.join(_BY_WORD)})\b)(?P<gap>[`*]*[ -]?)(?P<word>%|[a-z]*)",
    re.IGNORECASE | re.ASCII,
)
_ARTICLE = regex(r"\b(an?) [`*]*\Z", re.IGNORECASE)
_COUNTED = r"(?:milli)?second|minute|hour|day|week|time|attempt|byte|char(?:acter)?|token|line|item"
# Words that follow a number and are not what it counts.
_NO_NOUN = "by and or in on at as is if for to per when unless which so with but from sec min x"


class WrittenNumber(NamedTuple):
    """A number as it stands in a note, with the word that follows it."""

    found: re.Match[str]

    @property
    def number(self) -> float:
        digits = self.found["number"].lower()
        return _BY_WORD[digits] if digits in _BY_WORD else number_of(digits)

    @property
    def span(self) -> tuple[int, int]:
        return self.found.span("number")

    @property
    def seconds_per_unit(self) -> float | None:
        return seconds_in(self.found["word"])

    @property
    def readings(self) -> set[float]:
        """The numbers that code may hold for it: "5 min" may be 5, 300 or 300,000."""
        return {round(self.number * scale, 9) for scale in (1, *scales_of(self.found["word"]))}

    def rewritten(self, new: float) -> list[Rewrite] | None:
        """Put another number in its place, with the article and the plural that it needs, if that can be."""
        new, text, (start, end) = round(new, 9), self.found.string, self.span
        spelling, word = _spelled_like(self.found["number"], new), self._word_for(new)
        is_part = re.match(r"[.:/-]\d|e-?\d", text[end : end + 3]) or re.match(
            r"\d[:/-]", text[start - 2 : start]
        )
        if spelling is None or word is None or is_part:
            return None
        rewrites = [(start, end, spelling), (*self.found.span("word"), word)]
        if article := _ARTICLE.search(text, max(0, start - 8), start):
            has_vowel = re.match(r"8|1[18](?:[,_]?\d{3})*(?!\d)|e", spelling, re.IGNORECASE)
            rewrites.append((*article.span(1), article[1][0] + ("n" if has_vowel else "")))
        return rewrites

    def _word_for(self, new: float) -> str | None:
        """The word after the number, in the singular or the plural. None if we cannot form that."""
        word, gap = self.found["word"], self.found["gap"]
        if (self.number == 1) == (new == 1) or not word or not gap.endswith(" "):
            return word
        if counted := re.fullmatch(f"({_COUNTED})s?", word, re.IGNORECASE):
            return counted[1] + ("" if new == 1 else "s")
        if word in ("retry", "retries", "entry", "entries"):
            return word[:4] + ("y" if new == 1 else "ies")
        return word if scales_of(word) or word in _NO_NOUN.split() else None


def numbers_in(text: str, start: int, end: int) -> Iterator[WrittenNumber]:
    return map(WrittenNumber, _NUMBER.finditer(text, start, end))


def _spelled_like(old: str, new: float) -> str | None:
    """Spell a number as another was spelled. One that takes many decimals or digits has no such spelling."""
    if not abs(new) < 2**53:  # beyond which a float drops digits
        return None
    is_whole = new == int(new)
    if old.lower() in ("once", "twice"):
        words = {1: "once", 2: "twice"}.get(int(new)) or f"{_spelled_like('one', new)} times"
        return (words.capitalize() if old.istitle() else words) if is_whole else None
    if old.lower() in ("hundred", "thousand"):  # which have "a" or "two" before them
        return None
    if old.isalpha() and new in NUMBER_WORDS and new < 100:
        word = NUMBER_WORDS[new].partition("|")[0]
        return word.capitalize() if old.istitle() else word
    if old.lower().startswith("0x"):
        return (
            f"0x{int(new):0{len(old) - 2}{'x' if old.islower() else 'X'}}" if is_whole and new >= 0 else None
        )
    decimals = len(f"{new:.9f}".rstrip("0").partition(".")[2])
    if decimals > 6 or (decimals > 2 and "." not in old):
        return None
    separator = next((each for each in ",_" if each in old), "")
    padded = len(old.partition(".")[2]) if old.endswith("0") else 0
    return f"{new:{separator}.{max(decimals, padded)}f}"
