"""Code spans, math, comments and links within paragraphs, with the offsets that markdown-it does not give."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Literal

from stilltrue.patterns import regex
from stilltrue.vault.markdown import blocks
from stilltrue.vault.markdown.blocks import Stretch

# `hidden` is math or a comment. A link's span is what stands in its brackets, or its destination.
Kind = Literal["code", "hidden", "wikilink", "wiki embed", "markdown", "markdown embed"]
Span = tuple[Kind, int, int]

WIKILINK = r"\[\[(?P<wikilink>(?:[^\[\]\n]++|\[(?!\[)|\](?!\]))++)\]\]"

_TOKEN = regex(
    rf"{WIKILINK}|\[|\]|\\[!-/:-@\[-`{{-~]"
    r"|`(?P<code>[^`\n]++`(?!`))|`(?P<ticks>`*+)"
    r"|\$(?P<math>(?!\s)(?:[^$`\\\n]++|\\.)++(?<!\s)\$(?![0-9]))|\$(?P<display>\$)|<(?P<comment>!--)"
)
_BARE = r"[^\x00-\x20()\\]++|\\[^\x00-\x20]?"
_BALANCED = rf"(?:{_BARE}|\((?:{_BARE}|\((?:{_BARE})*+\))*+\))*+"
_TITLE = r"""[ \t]++(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|\([^()\n]*+\))"""
DESTINATION = regex(rf"\([ \t]*+(?:<([^<>\n]*+)>|(?!<)({_BALANCED}))(?:{_TITLE})?[ \t]*+\)")
_CLOSER = regex(r"`+|\$\$|-->")
_BLANK_LINE = regex(r"\n[ \t>]*+\r?(?=\n)")


@lru_cache(maxsize=2)  # as `opaque_blocks`
def inline_spans(text: str, start: int) -> tuple[Span, ...]:
    return tuple(scan(text, start, blocks.opaque_blocks(text, start)))


def scan(text: str, start: int, opaque: list[Stretch]) -> Iterator[Span]:
    """The spans from `start` on, in order, outside the opaque blocks."""
    closers = _Closers(text, start)
    edges = [start, *(edge for block in opaque for edge in block), len(text)]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        yield from _scan_between(text, first, last, closers)


def _scan_between(text: str, position: int, end: int, closers: "_Closers") -> Iterator[Span]:
    brackets: list[bool] = []  # for each open one, whether `!` stands before it
    while token := _TOKEN.search(text, position, end):
        start, kind = token.start(), token.lastgroup
        if brackets and _BLANK_LINE.search(text, position, start):
            brackets.clear()
        after_bang = start > position and text[start - 1] == "!"
        position = token.end()
        if kind == "wikilink":
            yield "wiki embed" if after_bang else "wikilink", start + 2, position - 2
        elif kind == "code":
            yield "code", start, position
        elif kind == "math":
            yield "hidden", start, position
        elif kind:
            if closed := closers.after("-->" if kind == "comment" else token[0], position, end):
                position = closed
                yield "code" if kind == "ticks" else "hidden", start, position
        elif text[start] == "[":
            brackets.append(after_bang)
        elif text[start] == "]" and brackets:
            embed = brackets.pop()
            if destination := DESTINATION.match(text, position, end):
                position = destination.end()
                yield "markdown embed" if embed else "markdown", *destination.span(destination.lastindex or 0)


class _Closers:
    """Finds what closes a span through an index, so that a great many open ones cost no more than one."""

    def __init__(self, text: str, start: int) -> None:
        self.text, self.start = text, start

    def after(self, closer: str, position: int, limit: int) -> int | None:
        """The end of the next `closer`, if that lies in the same paragraph."""
        places = self._places.get(closer, [])
        index = bisect_left(places, position)
        if index == len(places) or (found := places[index]) >= limit:
            return None
        if _any_between(self._line_ends, position, found):
            if _any_between(self._blank_lines, position, found):
                return None
            index = bisect_right(self._paragraphs, (position, len(self.text)))
            if index == 0 or self._paragraphs[index - 1][1] <= found:
                return None
        return found + len(closer)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for closer in _CLOSER.finditer(self.text, self.start):
            places[closer[0]].append(closer.start())
        return places

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.text)]

    @cached_property
    def _blank_lines(self) -> list[int]:
        return [found.start() for found in _BLANK_LINE.finditer(self.text)]

    @cached_property
    def _paragraphs(self) -> list[Stretch]:
        return blocks.parse(self.text, self.start, len(self.text)).paragraphs


def _any_between(places: list[int], start: int, end: int) -> bool:
    return bisect_left(places, start) < bisect_left(places, end)
