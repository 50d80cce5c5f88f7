"""The numbers, strings and truth values that a note's words spell, each with its place in the note."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.codebase.literals.bindings import UNSET, Value, bindings, number_of, value_of
from stilltrue.codebase.literals.units import scales_of
from stilltrue.patterns import regex
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.traced import Traced

_LITERAL = regex(
    r"(?<![\w.#:/§-])(?P<number>-?(?:0x[\da-fA-F_]+|\d{1,3}(?:,\d{3})+(?![\d,])|\d[\d_]*(?:\.\d+)?(?:e-?\d+)?))"
    r"(?![\d.-]\d)[ -]?(?P<unit>%|[A-Za-z]*)"
    r"""|"(?P<text>[^"`\n]*)"|'(?P<single>[^'`\n]*)'|`(?P<span>[^`\d"'-][^`]*)`"""
    r"|\b(?P<truth>[Tt]rue|[Ff]alse)\b",
    re.ASCII,
)
# Other spellings of a value, which count only right where one is expected.
_LOOSE = regex(
    r"[\s~≈]*(?:[“„«‘](?P<quoted>[^”“»’\n]+)[”“»’]|(?P<sign>\*{1,2}|_{1,2})(?P<stressed>[^\s*`]+?)(?P=sign)(?!\w)"  # noqa: RUF001
    r"|[*`]*(?P<grouped>[1-9]\d{0,2}(?:[ .'\u00a0\u2009\u202f]\d{3})+)(?![.,]?\d)"
    r"|`?(?P<unset>[Nn]one|null|nil|undefined|Infinity)\b|(?P<bare>[A-Za-z](?:[\w./-]*\w)?)(?=\)|\.?\s*\Z|\.\s))"
)
_MARKUP = regex(r"""[\s*~≈]*(?:`(?=[\d"'-]))?""")
_NUMBER_IN_CODE = regex(r"(?<![\w.])-?(?:0x[\da-fA-F_]+|\d[\d_]*(?:\.\d+)?(?:e-?\d+)?)")
_EMPTY = r"""(?<=")(?=")|(?<=')(?=')"""


class Spelled(NamedTuple):
    """One value that a stretch of a note may mean. "5 min" may mean 5, 300 or 300,000."""

    value: Value
    start: int  # offsets into the note's text: a number without its unit, a string without its quotes
    end: int
    unit: str = ""  # as written after the number, if it is one that we know
    scale: float = 1  # the value is the written number times this
    is_loose: bool = False  # spelled in a rarer way, so that its doubt has the form "free value"


def all_values(words: Traced) -> Iterator[Spelled]:
    """Every value that stands in the words."""
    for found in _LITERAL.finditer(words.text):
        yield from _readings(words, found)


def first_values(words: Traced) -> tuple[list[Spelled], str, str]:
    """The readings of the value that the words start with, the word after it, and the rest."""
    words = words.cut(markup.end() if (markup := _MARKUP.match(words.text)) else 0)
    if not (found := _LITERAL.match(words.text)):
        return [], "", ""
    return [*_readings(words, found)], found["unit"] or "", words.text[found.end() :]


def loose_values(words: Traced) -> list[Spelled]:
    """The value that the words start with: in curly quotes, stressed, grouped, `None`, or as a lone word."""
    if not (found := _LOOSE.match(words.text)):
        return []
    group = found.lastgroup or 0
    written, (start, end) = found[group], found.span(group)
    value = value_of(re.sub(r"\D", "", written) if group == "grouped" else written)
    if group == "unset":
        value = UNSET.get(written, "None")
    return [Spelled(value, words.offsets[start], words.offsets[end - 1] + 1, is_loose=True)]


def assigned_values(text: str, mention: Mention, name: str) -> Iterator[Spelled]:
    """The values that the mention's own code gives to the name, as in `LIMIT = 3`."""
    after_name = max(mention.start, text.find(name, mention.start, mention.end) + len(name))
    for value, binding in bindings(name, mention.text).items():
        spelling = binding.spelling
        if isinstance(value, str):
            spelling = value if spelling.startswith(("'", '"')) else spelling
        elif len(numbers := _NUMBER_IN_CODE.findall(spelling)) == 1:
            spelling = numbers[0]
        alone = re.compile(rf"(?<![^\W_]){re.escape(spelling)}" if spelling else _EMPTY)
        found = alone.search(text, after_name, mention.end)
        start, end = found.span() if found else (mention.start, mention.end)
        written = value_of(spelling)
        is_scaled = written and not isinstance(written, str) and not isinstance(value, str)
        yield Spelled(value, start, end, scale=float(value) / float(written) if is_scaled else 1)


def _readings(words: Traced, found: re.Match[str]) -> Iterator[Spelled]:
    def place(group: str | int) -> tuple[int, int]:
        start, end = found.span(group)
        return words.offsets[start], words.offsets[end - 1] + 1

    if not found["number"]:
        group = found.lastgroup or 0
        yield Spelled(value_of(found[group]), *place(group))
        return
    number, scales = number_of(found["number"]), scales_of(found["unit"])
    for scale in (1, *scales):
        yield Spelled(round(number * scale, 9), *place("number"), found["unit"] if scales else "", scale)
    if scales:
        yield Spelled(found[0], *place(0))  # a setting may be spelled `5m`
