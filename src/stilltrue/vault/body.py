"""A note's body as Markdown: its prose, its headings and its block ids."""

import re

from stilltrue.patterns import regex
from stilltrue.vault.markdown import blocks
from stilltrue.vault.markdown.blocks import CONTAINERS, Heading
from stilltrue.vault.markdown.inline import inline_spans
from stilltrue.vault.note import Note
from stilltrue.vault.stretches import blank_stretches, replace_stretches

_PLAIN_HEADING = regex(r"\n(#{1,6})(?:[ \t]([^\n]*+)|\r?(?=\n)|\Z)")
# A nested or indented heading, one that may be a table's first row, or the underline of one.
_OTHER_HEADING = regex(
    rf"\n(?=[-=#>*+0-9 \t\[])(?:(?!#){CONTAINERS}#{{1,6}}(?:\s|\Z)|#[^\n|]*+\|[^\n]*+\n[ \t]*+[-|:]"
    r"|(?<!\n\n)(?<!\n\r\n)[ \t>]*+(?:=++|-++)[ \t]*+(?:\r?\n|\Z))"
)
_BLOCK_ID = regex(r"\^([A-Za-z0-9-]++)(?=[ \t|]*+\r?$)", re.MULTILINE)


def prose(note: Note, keep_inline_code: bool = False) -> str:
    """The note's text at the same offsets, with frontmatter, code, math and HTML blanked to spaces."""
    text, start = note.text, note.block.body_start
    opaque = blocks.opaque_blocks(text, start)
    kinds = ("hidden",) if keep_inline_code else ("hidden", "code")
    spans = [(first, last) for kind, first, last in inline_spans(text, start) if kind in kinds]
    return blank_stretches(text, [(0, start), *opaque, *spans])


def headings(note: Note) -> list[Heading]:
    """With each heading's text as written, and lines counted from 1."""
    text, start = note.text, note.block.body_start
    line = text.count("\n", 0, start) + 1
    if (body := _plain_body(note)) is None:
        found = blocks.parse(text, start, len(text)).headings
        return [heading._replace(line=heading.line + line) for heading in found]
    found, counted = [], 0
    for heading in _PLAIN_HEADING.finditer(body):
        line += body.count("\n", counted, heading.start())
        counted = heading.start()
        found.append(Heading(_without_closing_hashes(heading[2] or ""), len(heading[1]), line))
    return found


def plain_heading_texts(note: Note) -> list[str] | None:
    """The texts of `headings`, or None where finding them takes a full parse."""
    if (body := _plain_body(note)) is None:
        return None
    return [_without_closing_hashes(text) for _, text in _PLAIN_HEADING.findall(body)]


def _plain_body(note: Note) -> str | None:
    """The body after a line end and without its opaque blocks, if every heading in it is a plain one."""
    text, start = note.text, note.block.body_start
    cuts = ((*block, "\n" * text.count("\n", *block)) for block in blocks.opaque_blocks(text, start))
    body = replace_stretches(text, [(0, start, "\n"), *cuts])
    return None if _OTHER_HEADING.search(body) else body


def block_ids(note: Note) -> list[str]:
    """The names of the blocks that `[[Note#^name]]` can open."""
    if not _BLOCK_ID.search(note.text, note.block.body_start):
        return []
    return _BLOCK_ID.findall(prose(note))


def _without_closing_hashes(text: str) -> str:
    if "#" not in text:
        return text.strip()
    bare = text.rstrip(" \t\r").rstrip("#")
    return (bare if bare[-1:] in ("", " ", "\t") else text).strip()
