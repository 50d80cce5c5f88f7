"""The named numbers that differ between two versions of a file, and how a sentence may spell them."""

import re
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from stilltrue.codebase.history.branch import BranchHistory
from stilltrue.codebase.history.words import is_code
from stilltrue.codebase.literals.units import SCALES
from stilltrue.masking import may_be_credential
from stilltrue.masking.diffs import is_secret_file
from stilltrue.patterns import regex

_NUMBER = regex(r"\d(?<![\w.]\d)[\d_]*(?:\.\d+)?")
_BOUND = r"""([A-Za-z_]\w*)["']?\s*(?::(?!:)[^=,;()]*=|[:=<>](?!:)|\?\?|\|\|)|define\s+(\w+)"""
_DIGIT = regex(rb"\d")
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
NUMBER_WORDS: dict[float, str] = dict(
    enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen twenty".split())
)
NUMBER_WORDS |= {
    30: "thirty",
    40: "forty",
    50: "fifty",
    60: "sixty",
    90: "ninety",
    100: "hundred",
    1000: "thousand",
}
NUMBER_WORDS |= {1: "one|once", 2: "two|twice"}
# What a name may hold that says nothing of its subject.
_VAGUE = "max maximum min minimum default num number count total size limit value initial self the per for"
_UNITS = "ms millis milliseconds sec secs seconds mins minutes hours days bytes"
_MOST_NUMBERS = 20  # of one file
_BETWEEN = r"[^\w|.;]+(?:[\w'-]+[^\w|.;]+){0,3}"


class NewNumber(NamedTuple):
    """A name to which the code gave one number, and now gives another."""

    name: str
    old: str
    new: str

    @property
    def stems(self) -> list[str]:
        """The telling words of the name, cut so that `retries` finds "retry". The last is its subject."""
        words = (word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", self.name))
        telling = (word for word in words if len(word) > 2 and word not in f"{_VAGUE} {_UNITS}".split())
        return [re.sub(r"(?<=\w{4})(?:ies|ing|e?s|ed|y|e)$", "", word) for word in telling]

    def claims_in(self, prose: str, is_tied: bool) -> Iterator[re.Match[str]]:
        """Find the old number a few words from the name's subject.

        In a note tied to the file, from any word.
        """
        if not is_tied and float(self.old) in (0, 1, 2):  # which stand near everything
            return
        words = rf"(?<![a-z])(?:{'|'.join(self.stems if is_tied else self.stems[-1:])})\w*"
        old = f"({_spellings(self.old)})"
        claim, start = re.compile(rf"{old}{_BETWEEN}{words}|{words}{_BETWEEN}{old}", re.IGNORECASE), 0
        # They may overlap: a heading's word must not use up the number of the sentence below it.
        while found := claim.search(prose, start):
            yield found
            start = found.start() + 1

    def may_be_in(self, text: str, is_tied: bool) -> bool:
        """A quick test of a note's whole text, before it is read as prose."""
        text = text.lower()
        return any(stem in text for stem in self.stems) and any(self.claims_in(text, is_tied))

    def is_in(self, sentence: str) -> bool:
        """Whether the sentence has the new number too, and so tells of the change."""
        return bool(re.search(_spellings(self.new), sentence, re.IGNORECASE))


def _spellings(number: str) -> str:
    def plain(value: float) -> str:
        return "|".join(
            [re.escape(f"{value:,.12g}").replace(",", "[,_]?"), *filter(None, [NUMBER_WORDS.get(value)])]
        )

    value = float(number)
    scaled = (
        rf"(?:{plain(value / scale)})[ -]?{unit}s?"
        for unit, scales in SCALES.items()
        for scale in scales
        if value and scale > 1 and value * 2 % scale == 0
    )
    return rf"(?<![\w.,:#/§-])(?:{'|'.join([*scaled, f'(?:{plain(value)})(?:ms|s|x)?'])})(?!\w|[.,:/-]\d)"


def new_numbers(code: BranchHistory, path: str, since: int, until: int) -> list[NewNumber]:
    """Find the lines that stayed as they were but for a number, and that give it to a name."""

    def compare() -> list[tuple[str, ...]]:
        old, new = code.lines(path, since), code.lines(path, until)
        went = _with_digits(old, new)
        return [*map(tuple, _in_lines(went, _with_digits(new, old) if went else [])[:_MOST_NUMBERS])]

    versions = code.version(path, since), code.version(path, until)
    if not all(versions) or not is_code(path) or is_secret_file(path):
        return []
    key, cache = "numbers {} {}".format(*versions), code.repo.sources.cache
    return [*map(NewNumber._make, code.remember(key, lambda: cache.remember(key, compare)))]


def _with_digits(lines: list[bytes], others: list[bytes]) -> list[str]:
    """The lines with a digit that the others lack."""
    own = dict.fromkeys(filter(_DIGIT.search, filterfalse({*others}.__contains__, lines)))
    return [line.decode(errors="replace").strip() for line in own]


def _in_lines(went: list[str], came: list[str]) -> list[NewNumber]:
    by_shape = {_NUMBER.sub("0", line): line for line in came}
    found = []
    for line in went:
        new_line = by_shape.get(_NUMBER.sub("0", line))
        if not new_line or line.startswith(("//", "/*", "* ", "# ", "--")):
            continue
        for old, new in zip(_NUMBER.finditer(line), _NUMBER.findall(new_line), strict=False):
            lead, values = line[: old.start()], [each.replace("_", "") for each in (old[0], new)]
            named = (NewNumber("".join(name), *values) for name in re.findall(_BOUND, lead[-200:]))
            if float(values[0]) != float(values[1]) and not re.search(r"\s(?://|#)", lead):
                found += [number for number in named if number.stems][-1:]
    return [each for each in dict.fromkeys(found) if not may_be_credential(each.name, each.new)]
