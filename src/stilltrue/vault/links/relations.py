"""Typed links between notes: relation lines as Basic Memory reads them, and properties named as relations."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from stilltrue.patterns import regex
from stilltrue.vault.body import headings, prose
from stilltrue.vault.markdown.inline import DESTINATION, WIKILINK
from stilltrue.vault.markdown.link_syntax import Link, body_links, text_links
from stilltrue.vault.note import RELATIONS, Note, plain_key

Place = Literal["frontmatter", "relations section", "related section", "body"]

_PROPERTIES = {name: name for name in RELATIONS} | {"related": "relates_to", "parent": "relates_to"}
_NOBODY = ("none", "n/a", "nil", "tbd", "-", "\u2014")  # how a field is filled in that names no note
_SECTIONS: dict[str, Place] = {"relations": "relations section", "related": "related section"}
# These start with a literal, which searches fast.
_MAY_OPEN_RELATED = [regex(rf"(?m){word}(?i: notes)?(?:[^\w\n]|_)*+$") for word in ("elated", "ELATED")]
_LINE = regex(
    r"\n[ \t>]*+(?:[-*+]|[0-9]{1,9}[.)])[ \t]++"
    r"""(?:"(?P<double>[^"\n]++)"|'(?P<single>[^'\n]++)'|(?P<word>[^\s\[]++))[ \t]++"""
    rf"(?:{WIKILINK}|\[[^\[\]\n]*+\](?=\(<?(?P<destination>)){DESTINATION.pattern})"
    r"[ \t]*+(?:\((?:(?!\[\[)[^\n])*\)[ \t]*+)?\r?$",
    re.MULTILINE,
)


class Relation(NamedTuple):
    type: str  # as written on a line, so perhaps not one of RELATIONS
    target: str  # for Resolver.resolve
    line: int
    place: Place


def relations(note: Note) -> list[Relation]:
    return [*_property_relations(note), *_body_relations(note)]


def _property_relations(note: Note) -> Iterator[Relation]:
    for key, value in note.properties.items():
        kind = value and _PROPERTIES.get(plain_key(key))
        if kind and (targets := list(_targets(value))):
            line = note.line(key)
            yield from (Relation(kind, target, line, "frontmatter") for target in targets)


def _targets(value: Any) -> Iterator[str]:
    """YAML reads an unquoted `[[X]]` as a list in a list, and splits it at commas."""
    if isinstance(value, list):
        if len(value) == 1 and isinstance(inner := value[0], list) and all(map(_is_name, inner)):
            yield from _targets(", ".join(map(str, inner)))
        else:
            for item in value:
                yield from _targets(item)
    elif _is_name(value):
        text = str(value).strip()
        links = list(text_links(text, 0, []))
        if not links and "://" not in text and text.lower() not in _NOBODY:
            links = list(text_links(f"[[{text}]]", 0, []))
        yield from (link.target for link in links if link.target)


def _is_name(value: Any) -> bool:
    return isinstance(value, str | int | float) and not isinstance(value, bool)


def _body_relations(note: Note) -> Iterator[Relation]:
    has_lines = bool(_types(note.text[note.block.body_start :]))
    if not has_lines and not any(each.search(note.text) for each in _MAY_OPEN_RELATED):
        return
    may_have_lines = has_lines or "<!--" in note.text or "$" in note.text  # once what is hidden is blank
    text = prose(note, keep_inline_code=True) if may_have_lines else ""
    types = _types(text)
    starts, places = _sections(note)
    for link in body_links(note.text, note.block.body_start):
        place = places[bisect_right(starts, link.line) - 1]
        kind = types.get(_inner_start(text, link)) if types else None
        if place == "related section" and kind not in RELATIONS:
            kind = None if link.embed else "relates_to"
        if kind and link.target:
            yield Relation(kind, link.target, link.line, place)


def _types(text: str) -> dict[int, str]:
    """The type on each relation line, by where its link's target starts."""
    return {
        max(line.start("wikilink"), line.start("destination")) - 1: word
        for line in _LINE.finditer(f"\n{text}")
        # Before a Markdown link, which Basic Memory does not read, any other word is prose.
        if (word := line["double"] or line["single"] or line["word"]) in RELATIONS or line["wikilink"]
    }


def _inner_start(text: str, link: Link) -> int:
    start = link.start
    while start and text[start - 1] in " \t":
        start -= 1
    return start


def place_under(heading: str) -> Place | None:
    """The section that a heading with this text opens, if it is one of relations."""
    return _SECTIONS.get(heading.strip("*_: ").lower().removesuffix(" notes"))


def _sections(note: Note) -> tuple[list[int], list[Place]]:
    """The lines at which the place changes. A subheading stays in its section."""
    starts: list[int] = [0]
    places: list[Place] = ["body"]
    level = 0
    for heading in headings(note):
        place = place_under(heading.text)
        if place or heading.level <= level:
            starts.append(heading.line)
            places.append(place or "body")
            level = heading.level if place else 0
    return starts, places
