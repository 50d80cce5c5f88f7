"""The paragraph, list item, table row or heading around a place in a note, and its sentence."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from stilltrue.patterns import regex
from stilltrue.vault.markdown.blocks import Stretch

_LONGEST_SENTENCE, _LONGEST_PASSAGE = 320, 4000

_QUOTE = r"[ \t>]*+"
_MARKER = r"(?:[-*+]|[0-9]{1,9}[.)])[ \t]"
_ALONE = r"(?:#{1,6}[ \t]|\|)"
# A heading or a table row, or else a line with all that continues it.
_PASSAGE = regex(
    rf"^\ufeff?{_QUOTE}(?:{_ALONE}.*|\S.*(?:\n{_QUOTE}(?!{_MARKER}|{_ALONE})\S.*)*+)", re.MULTILINE
)
_SPAN_OR_END = regex(
    r"[`.!?。！？](?:(?<=`)[^`]*+`|(?P<end>(?<=[。！？])"  # noqa: RUF001
    r"|(?<=[.!?])(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\d.)[*_)\"”]*+\s++(?![a-z(])"
    r"|(?<=\d\.)\s++(?=[A-Z`*])(?<!^\d\. )(?<!\*\d\. )(?<!\*\d\d\. )))",
    re.MULTILINE,
)
_LEAD = regex(rf"\ufeff?{_QUOTE}(?:{_MARKER}(?:\[.\] )?|#{{1,6}}[ \t]|\|)?\s*")
_TITLE = regex(rf"\ufeff?[ \t]*+>{_QUOTE}\[![^\]\n]*+\][+-]?(.*)\n?{_QUOTE}")
_LINE_BREAK = regex(rf"\s*\n{_QUOTE}|\s+")


class Passages:
    def __init__(self, prose: str, fences: list[Stretch]) -> None:
        """`prose` is the note's text with all that is no prose blanked."""
        self._prose, self._fences = prose, fences
        self._blocks = [part for found in _PASSAGE.finditer(prose) for part in _parts(prose, *found.span())]
        self._ends: dict[int, list[int]] = {}

    def _block(self, offset: int) -> Stretch:
        """The one that holds the offset, or the last one before it."""
        index = bisect_right(self._blocks, (offset, len(self._prose)))
        return self._blocks[index - 1] if index else (offset, offset)

    def around(self, offset: int) -> Stretch:
        """With the fence that it introduces."""
        start, end = self._block(offset)
        index = bisect_right(self._fences, (end, 0))
        if index < len(self._fences) and not self._prose[end : self._fences[index][0]].strip("> \t\r\n"):
            return start, self._fences[index][1]
        return start, end

    def sentence(self, offset: int) -> Stretch:
        """A table row is one sentence. That of a fence is the one before it."""
        start, end = self._block(offset)
        if start not in self._ends:
            lead = _LEAD.match(self._prose, start, end)
            first = lead.end() if lead else start
            stops = [] if "|" in self._prose[start:first] else _SPAN_OR_END.finditer(self._prose, first, end)
            self._ends[start] = [
                first,
                *(stop.end() for stop in stops if stop.lastgroup and stop.end() < end),
            ]
        starts = self._ends[start]
        index = max(1, bisect_right(starts, offset))
        return starts[index - 1], starts[index] if index < len(starts) else end


def _parts(prose: str, start: int, end: int) -> Iterator[Stretch]:
    """Cut a very long passage up, after a sentence if possible.

    Each mention is held against its whole passage.
    """
    while end - start > _LONGEST_PASSAGE:
        limits = start + _LONGEST_PASSAGE // 2, start + _LONGEST_PASSAGE
        cuts = (prose.rfind(sign, *limits) + len(sign) for sign in (". ", "\n", " "))
        cut = next((each for each in cuts if each > limits[0]), limits[1])
        yield start, cut
        start = cut
    yield start, end


def _on_one_line(text: str) -> str:
    return (_LINE_BREAK.sub(" ", text) if "\n" in text else " ".join(text.split())).strip(" |")


def _apart_from_title(text: str, sentence: Stretch, at: int) -> Stretch:
    """The title of a callout or the text below it, whichever has the offset.

    The rules read them as one, since a title such as "Deprecated" tells how the text is meant.
    """
    start, end = sentence
    reach = max(0, start - _LONGEST_SENTENCE)
    title = _TITLE.match(text, max(reach, text.rfind("\n", reach, start) + 1), end)
    if not title:
        return sentence
    return (title.end(), end) if at >= title.end() else (max(start, title.start(1)), title.end(1))


def quoted(text: str, sentence: Stretch, place: Stretch) -> str:
    """The sentence on one line. A long one is cut down to the words around `place`."""
    start, end = _apart_from_title(text, sentence, place[0])
    if end - start <= _LONGEST_SENTENCE:
        return _on_one_line(text[start:end])
    reach = max(40, (_LONGEST_SENTENCE - place[1] + place[0]) // 2)
    first = max(start, text.rfind(" ", start, max(start, min(place[0], end) - reach)))
    last = text.find(" ", place[1] + reach, end) if place[1] + reach < end else -1
    words = _on_one_line(text[first : last if last > 0 else end])
    return "… " * (first > start) + words + " …" * (last > 0)
