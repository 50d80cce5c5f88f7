"""The headings that stand above a place in a note."""

import re
from bisect import bisect_left
from functools import lru_cache

from stilltrue.patterns import regex
from stilltrue.vault.markdown.blocks import unfenced_matches
from stilltrue.vault.note import Note

_HEADING = regex(
    r"(?:^|(?<=\ufeff))(?:(?P<signs>#+) (?P<title>.*)"
    r"|(?P<underlined>[^\s|>*-].*)\n(?P<line>={3,}|-{3,})\s*?$)",
    re.MULTILINE,
)


def headings_above(note: Note, offset: int) -> list[str]:
    """The titles of the sections around the offset, the nearest first, each cut off at the offset."""
    starts, chains = _sections(note.text, note.block.body_start)
    index = bisect_left(starts, offset)
    return [
        note.text[start : min(end, offset)].rstrip() for _, start, end in (chains[index - 1] if index else ())
    ]


def heading_starts(note: Note) -> list[int]:
    """The offset at which each section starts."""
    return _sections(note.text, note.block.body_start)[0]


def all_headings(note: Note) -> list[str]:
    """The title of each section."""
    return [note.text[start:end] for (_, start, end), *_ in _sections(note.text, note.block.body_start)[1]]


@lru_cache(maxsize=2**7)  # a note with doubts is looked at again when all are judged
def _sections(text: str, body_start: int) -> tuple[list[int], list[list[tuple[int, int, int]]]]:
    """Where each heading starts, and the level and the stretch of its title and of those that it is under."""
    starts = []
    chains: list[list[tuple[int, int, int]]] = []
    for found in unfenced_matches(_HEADING, text, body_start):
        level = len(found["signs"]) if found["signs"] else 1 + found["line"].startswith("-")
        outer = [each for each in (chains[-1] if chains else ()) if each[0] < level]
        starts.append(found.start())
        chains.append([(level, *found.span("title" if found["signs"] else "underlined")), *outer])
    return starts, chains
