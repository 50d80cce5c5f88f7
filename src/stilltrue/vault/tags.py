"""A note's tags, and where each stands."""

import re
from typing import NamedTuple

from stilltrue.patterns import regex
from stilltrue.vault.body import prose
from stilltrue.vault.markdown import inline
from stilltrue.vault.note import Note

# Anything but spaces and punctuation, so letters of any script and emoji too.
_LETTERS = r"""[^\s\u2000-\u200c\u200e-\u206f\u2e00-\u2e7f'!"#$%&()*+,.:;<=>?@^`{|}~\[\]\\]++"""
_NAME = regex(_LETTERS)
_HINT = regex(r"#[^\s#]")
_GAP = r"(?:\n[ \t>]*>(?=[ \t]*[\w:-]+=)|\s)*+"  # a tag may go on in the next line of a quote
_ATTRIBUTE = rf"""{_GAP}[A-Za-z_:][\w.:-]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'=<>`]++))?+"""
# What may hold a `#` that starts no tag: a link's target, title or definition, HTML and Templater's code.
_OTHER = (
    rf"{inline.WIKILINK}|\]{inline.DESTINATION.pattern}"
    rf"|^ {{0,3}}\[(?!\^)[^\[\]\n]++\]:[ \t]*+\S++(?=[ \t]*+(?:[\"'(].*)?\r?$).*"
    r"|<(?i:style|script|code)\b[^<>]*+>[^<]*+(?=</)|<%(?:[^%]++|(?<!<)%(?!>))*+%>"
    rf"|<[A-Za-z][A-Za-z0-9-]*+(?:{_ATTRIBUTE}){{1,50}}+[\s/]*+>"
)
_TAG_OR_OTHER = regex(rf"{_OTHER}|(?<![^\s*~=>|\ufeff])#(?P<name>{_LETTERS})", re.MULTILINE)
_OPENS_MARKUP = regex(r"(?:\A|[\s|\ufeff])[*~=>]*\Z")


class Tag(NamedTuple):
    """`start:end` of the note's text is the name, without its `#`."""

    name: str
    start: int
    end: int


def is_tag_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and not name.isdecimal()


def body_tags(note: Note) -> list[Tag]:
    """Not those in code, math, HTML, a link's target or a URL."""
    if not _HINT.search(note.text, note.block.body_start):
        return []
    return [
        Tag(found["name"], *found.span("name"))
        for found in _TAG_OR_OTHER.finditer(prose(note))
        if found["name"]
        and is_tag_name(found["name"])
        and _OPENS_MARKUP.search(note.text[max(0, found.start() - 8) : found.start()])
    ]
