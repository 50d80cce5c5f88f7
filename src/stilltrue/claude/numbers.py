"""Sentences that give in their own words a number that an edit has changed: "three retries"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.claude.edit import ToolEdit
from stilltrue.vault.note import Note

_NUMBER = r"(?<![\w.])\d[\d_]*(?:\.\d+)?"
_BOUND = r"""([A-Za-z_]\w*)["']?\s*(?::(?!:)[^=,;()]*=|[:=<>](?!:)|\?\?|\|\|)|define\s+(\w+)"""
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_WORDS: dict[float, str] = dict(enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen twenty".split()))
_WORDS |= {
    30: "thirty",
    40: "forty",
    50: "fifty",
    60: "sixty",
    90: "ninety",
    100: "hundred",
    1000: "thousand",
}
_WORDS |= {1: "one|once", 2: "two|twice"}
# What a name may hold that says nothing of its subject.
_VAGUE = "max maximum min minimum default num number count total size limit value initial self the per for"
_UNITS = "ms millis milliseconds sec secs seconds mins minutes hours days bytes"
_SCALED = {1000: "s|secs?|seconds?|k", 60: "m|mins?|minutes?", 60_000: "m|mins?|minutes?", 3600: "h|hours?"}
_SCALED |= {86_400: "days?", 1024: "k|ki?b", 2**20: "mi?b"}
_BETWEEN = r"[^\w|.;]+(?:[\w'-]+[^\w|.;]+){0,3}"


class NewNumber(NamedTuple):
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
        """The old number, a few words from the name's subject. In a note tied to the file, from any word."""
        if not is_tied and float(self.old) in (0, 1, 2):  # which stand near everything
            return
        words = rf"(?<![a-z])(?:{'|'.join(self.stems if is_tied else self.stems[-1:])})\w*"
        old = _spellings(self.old)
        claim, start = re.compile(rf"{old}{_BETWEEN}{words}|{words}{_BETWEEN}{old}", re.IGNORECASE), 0
        # They may overlap: a heading's word must not use up the number of the sentence below it.
        while found := claim.search(prose, start):
            yield found
            start = found.start() + 1

    def is_in(self, sentence: str) -> bool:
        """A sentence that has the new number too tells of the change."""
        return bool(re.search(_spellings(self.new), sentence, re.IGNORECASE))


def _spellings(number: str) -> str:
    def plain(value: float) -> str:
        return "|".join(
            [re.escape(f"{value:,.12g}").replace(",", "[,_]?"), *filter(None, [_WORDS.get(value)])]
        )

    value = float(number)
    scaled = (
        rf"(?:{plain(value / scale)})[ -]?(?:{units})"
        for scale, units in _SCALED.items()
        if value and value * 2 % scale == 0
    )
    return rf"(?<![\w.,:#/§-])(?:{'|'.join([*scaled, f'(?:{plain(value)})(?:ms|s|x)?'])})(?!\w|[.,:/-]\d)"


def new_numbers(edit: ToolEdit, path: str) -> list[NewNumber]:
    """From the lines that stayed as they were but for a number, and that give it to a name."""
    went, came = edit.changed_lines(path)
    by_shape = {re.sub(_NUMBER, "0", line): line for line in came}
    found = []
    for line in went:
        new_line = by_shape.get(re.sub(_NUMBER, "0", line))
        if not new_line or line.startswith(("//", "/*", "* ", "# ", "--")):
            continue
        for old, new in zip(re.finditer(_NUMBER, line), re.findall(_NUMBER, new_line), strict=False):
            lead, values = line[: old.start()], [each.replace("_", "") for each in (old[0], new)]
            named = (NewNumber("".join(name), *values) for name in re.findall(_BOUND, lead[-200:]))
            if float(values[0]) != float(values[1]) and not re.search(r"\s(?://|#)", lead):
                found += [number for number in named if number.stems][-1:]
    return [*dict.fromkeys(found)]


def sentences_giving(note: Note, number: NewNumber, is_tied: bool) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    from stilltrue.prose.citations import citable_text
    from stilltrue.prose.text.passages import Passages, quoted
    from stilltrue.vault.review_signs import CALLOUT

    prose = CALLOUT.sub(lambda ours: re.sub(".", " ", ours[0]), citable_text(note))
    passages = Passages(prose, [])
    for found in number.claims_in(prose, is_tied):
        start, end = passages.sentence(found.start())
        if found.end() <= end and not number.is_in(prose[start:end]):
            yield prose.count("\n", 0, found.start()) + 1, quoted(note.text, (start, end), found.span())
