"""What the readers of versions, commands and lists share."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from stilltrue.patterns import regex
from stilltrue.vault.markdown.blocks import Stretch

ClaimForm = Literal["version", "command", "list", "count"]

_SPAN = regex(r"`(?<!``)([^`\n]{1,400})`(?!`)")
_LANGUAGE = regex(r"[^`~]*[`~]+[ \t]*([\w+-]*)")


class Claim(NamedTuple):
    """A stretch of a note that becomes a mention. It may overlap the names and paths in it."""

    form: ClaimForm
    start: int
    end: int
    terms: tuple[str, ...]


class NoteParts(NamedTuple):
    """A note's text, taken apart."""

    text: str
    prose: str  # at the same offsets, blank but for the sentences and their code spans
    fences: list[Stretch]

    def spans(self) -> Iterator[Stretch]:
        return (found.span(1) for found in _SPAN.finditer(self.prose))

    def fenced_code(self) -> Iterator[tuple[str, int, int]]:
        """The language of each fence, and the offsets of the code within it."""
        for start, end in self.fences:
            found = _LANGUAGE.match(self.text, start, end)
            first, last = self.text.find("\n", start) + 1, self.text.rfind("\n", start, end - 1)
            yield found[1].lower() if found else "", first, last


def line_around(text: str, offset: int) -> Stretch:
    """The line that has the offset, or as much of a very long one as is near."""
    floor, ceiling = max(0, offset - 1000), min(len(text), offset + 1000)
    start, end = text.rfind("\n", floor, offset), text.find("\n", offset, ceiling)
    return start + 1 if start >= 0 else floor, end if end >= 0 else ceiling


def span_around(text: str, start: int, end: int) -> str:
    """The rest of the code span that these offsets are in, or ""."""
    first, last = line_around(text, start)
    before = text[first:start].split("`")
    return "" if len(before) % 2 else before[-1] + text[end:last].partition("`")[0]
