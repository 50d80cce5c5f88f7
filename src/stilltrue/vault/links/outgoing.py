"""The links of a note or a canvas, as Obsidian counts them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator

from stilltrue.cache import digest
from stilltrue.errors import TextError
from stilltrue.vault.documents import is_note
from stilltrue.vault.frontmatter.block import KeyPath
from stilltrue.vault.frontmatter.positions import read_spans, scalars
from stilltrue.vault.links.canvas import canvas_links
from stilltrue.vault.markdown.link_syntax import Link, body_links, whole_link
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault


def is_canvas(path: str) -> bool:
    return path[-7:].lower() == ".canvas"


def note_links(note: Note) -> list[Link]:
    """In the order of the text, the frontmatter's first."""
    return [*_property_links(note), *body_links(note.text, note.block.body_start)]


def link_sources(vault: Vault) -> list[str]:
    """Templates and excluded notes too: their links must not break either."""
    return [path for path in vault.files if (is_note(path) or is_canvas(path)) and not vault.is_outside(path)]


def links_of(vault: Vault, path: str) -> list[Link]:
    """The links of any file. A canvas's offsets are into its bytes decoded as UTF-8, BOM and all."""
    read: Callable[[], list[Link]]
    if is_note(path):
        data, read = vault.note(path).data, lambda: note_links(vault.note(path))
    elif is_canvas(path):
        data, read = vault.content(path) or b"", lambda: canvas_links(data.decode(errors="replace"))
    else:
        return []
    rows = vault.cache.remember(digest("links", path[-3:], data), lambda: list(map(tuple, read())))
    return list(map(Link._make, rows))


def _property_links(note: Note) -> Iterator[Link]:
    if note.text.find("[", note.block.start, note.block.end) < 0:
        return
    found = [
        (key, value, link)
        for key, value in scalars(note.properties)
        if isinstance(value, str) and (link := whole_link(value))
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
    return [top.nearest(key).value.start for key, _ in strings]
