"""Cut a long note into the sections that are read one at a time."""

from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import quoting_stretches

_LONGEST_WHOLE = 30_000  # characters
_SECTION = 12_000  # a section ends at the next heading after this many, or at any line after twice as many


class Section(NamedTuple):
    first: int  # line numbers
    last: int
    lines: list[str]  # its own words: no properties, callout or blank line
    anchors: str = ""  # the code that the note is anchored to, in backticks

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def line_key(line: str) -> str:
    return digest(line, digits=8)


def sections_of(note: Note) -> list[Section]:
    """Return the note's sections. A note of ordinary length is one."""
    ours = [(0, note.block.body_start), *quoting_stretches(note.text)]
    lines, offset = [], 0
    for number, line in enumerate(note.text.split("\n"), 1):
        text = line.strip("\ufeff \t\r")
        if text and not any(start <= offset + len(line) - 1 < end for start, end in ours):
            lines.append((number, text))
        offset += len(line) + 1
    end = note.text.count("\n") + 1
    anchors = " ".join(f"`{each.symbol or each.path}`" for each in read_anchors(note))
    if sum(len(text) for _, text in lines) <= _LONGEST_WHOLE:
        return [Section(1, end, [text for _, text in lines], anchors)] if lines else []
    sections, first, own, size = list[Section](), 1, list[str](), 0
    for number, text in lines:
        if size > (_SECTION if text.startswith("#") else 2 * _SECTION):
            sections.append(Section(first, number - 1, own, "" if sections else anchors))
            first, own, size = number, [], 0
        own.append(text)
        size += len(text)
    return [*sections, Section(first, end, own)]


def only_section(note: Note, section: Section) -> str:
    """Return the note's text with the lines of other sections empty, so that lines keep their numbers."""
    lines = enumerate(note.text.split("\n"), 1)
    return "\n".join(
        line if section.first <= number <= section.last or line.startswith("#") else ""
        for number, line in lines
    )
