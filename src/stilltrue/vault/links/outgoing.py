"""The links of a note or a canvas, as Obsidian counts them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import Any

from stilltrue.cache import digest
from stilltrue.errors import TextError
from stilltrue.vault.frontmatter.positions import KeyPath, Span, read_spans
from stilltrue.vault.links.canvas import canvas_links
from stilltrue.vault.markdown.link_syntax import Link, text_links, whole_link
from stilltrue.vault.note import MAX_NOTE_BYTES, Note
from stilltrue.vault.vault import Vault, is_note


def is_canvas(path: str) -> bool:
    return path[-7:].lower() == ".canvas"


def note_links(note: Note) -> list[Link]:
    """In the order of the text, the frontmatter's first."""
    return [*_property_links(note), *text_links(note.text, note.block.body_start)]


def links_of(vault: Vault, path: str) -> list[Link]:
    """The links of any file. A canvas's offsets are into its bytes decoded as UTF-8, BOM and all."""
    if is_note(path):
        note = vault.note(path)
        key = digest("links", note.data)
        rows = vault.cache.remember(key, lambda: [tuple(link) for link in note_links(note)])
    elif is_canvas(path) and not vault.is_outside(path):
        data = vault.read(path, MAX_NOTE_BYTES) or b""
        key = digest("canvas links", data)
        rows = vault.cache.remember(
            key, lambda: list(map(tuple, canvas_links(data.decode(errors="replace"))))
        )
    else:
        rows = []
    return list(map(Link._make, rows))


def _strings(value: Any, key: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _strings(item, (*key, step))


def _property_links(note: Note) -> Iterator[Link]:
    if note.text.find("[", note.block.start, note.block.end) < 0:
        return
    found = [
        (key, value, link) for key, value in _strings(note.properties, ()) if (link := whole_link(value))
    ]
    if not found:
        return
    strings = [(key, value) for key, value, _ in found]
    places = _plain_places(note, strings) or _parsed_places(note, strings)
    line_ends = [index for index, letter in enumerate(note.text[: note.block.end]) if letter == "\n"]
    for (key, value, link), place in zip(found, places, strict=True):
        quote = note.text[place] if note.text[place] in "\"'" else ""
        is_literal = quote and note.text.startswith(value[: link.end], place + 1)
        start, end = (place + 1 + link.start, place + 1 + link.end) if is_literal else (place, place)
        line = bisect_left(line_ends, start) + 1
        yield link._replace(
            line=line, start=start, end=end, key=key, in_value=(link.start, link.end), quote=quote
        )


def _plain_places(note: Note, strings: list[tuple[KeyPath, str]]) -> list[int] | None:
    """Where the strings start, if each plainly stands once in the text. That spares a slow YAML parse."""
    source = note.text[note.block.start : note.block.end]
    counts = Counter(value for _, value in strings)
    if len(counts) > 200 or "\\" in source or "''" in source or "*" in source:
        return None
    if any(source.count(value) != count for value, count in counts.items()):
        return None
    places, position = [], 0
    for _, value in strings:
        position = source.find(value, position)
        if position < 1 or source[position - 1] not in "\"'":
            return None
        places.append(note.block.start + position - 1)
        position += len(value)
    return places


def _parsed_places(note: Note, strings: list[tuple[KeyPath, str]]) -> list[int]:
    try:
        top = read_spans(note.text, note.block)
    except TextError:
        return [0] * len(strings)
    return [_place(top, key) for key, _ in strings]


def _place(span: Span, key: KeyPath) -> int:
    for step in key:
        if step not in span.entries:
            break
        span = span.entries[step].value
    return span.start
