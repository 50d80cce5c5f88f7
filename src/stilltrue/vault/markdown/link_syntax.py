"""One link, and the links in a piece of Markdown, by Obsidian's rules."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import unquote

from stilltrue.patterns import regex
from stilltrue.vault.markdown import inline
from stilltrue.vault.markdown.blocks import Stretch

Syntax = Literal["wikilink", "markdown", "canvas"]

_WHOLE_LINK = regex(rf"{inline.WIKILINK}|\[[^\[\]\n]*+\]{inline.DESTINATION.pattern}")
_NO_BREAK_SPACE = regex("[\xa0\u202f]")
_ESCAPED = regex(r"\\([!-/:-@\[-`{-~])")
_BAD_PERCENT = regex(r"%(?![0-9A-Fa-f]{2})")
_RESERVED = regex(r"%(?=2[346BCF]|3[ABDF]|40)", re.IGNORECASE)  # JavaScript's decodeURI leaves these


class Link(NamedTuple):
    """To point a link elsewhere, replace `start:end` of the file's text, and nothing more.

    A link with a `key` stands in a YAML or JSON string. Escape the new text for its `quote`, or else
    replace `in_value` of the string at `key`. Only the second works where `is_spliceable` is false.
    """

    target: str  # decoded, in NFC, without `|alias` and `#fragment`. Empty for the note itself
    fragment: str  # after the first `#`
    syntax: Syntax  # `canvas` is a canvas's file card
    embed: bool
    line: int
    start: int
    end: int
    key: tuple[str | int, ...] = ()
    in_value: Stretch = (0, 0)
    quote: str = ""  # `"` in a canvas

    @property
    def is_spliceable(self) -> bool:
        """False when YAML's escapes, folding or aliases stand between the target and the file's text."""
        return self.start < self.end or not self.target


def reported(target: str) -> str:
    """The target as Obsidian lists it when it is unresolved."""
    return target[:-3] if target[-3:].lower() == ".md" else target


@lru_cache(maxsize=2**11)  # one command may ask for its own purposes, for hygiene and for the index
def body_links(text: str, start: int) -> tuple[Link, ...]:
    return tuple(text_links(text, start))


def text_links(text: str, start: int = 0, opaque: list[Stretch] | None = None) -> Iterator[Link]:
    """The links in Markdown from `start` on."""
    if text.find("[[", start) < 0 and text.find("](", start) < 0:
        return
    line, counted = 1, 0
    spans = inline.inline_spans(text, start) if opaque is None else inline.scan(text, start, opaque)
    for kind, first, last in spans:
        if kind in ("code", "hidden"):
            continue
        syntax: Syntax = "wikilink" if kind[0] == "w" else "markdown"
        parts = _wikilink(text[first:last]) if syntax == "wikilink" else _destination(text[first:last])
        if parts:
            target, fragment, lead, length = parts
            line += text.count("\n", counted, first)
            counted = first
            yield Link(target, fragment, syntax, kind[-1] == "d", line, first + lead, first + lead + length)


def whole_link(value: str) -> Link | None:
    """The link of a property's value, which counts only if it is the whole value."""
    if not value.startswith("[") or not _WHOLE_LINK.fullmatch(value):
        return None
    return next(text_links(value, 0, []), None)


def normal(text: str) -> str:
    """As Obsidian spells a path. macOS puts a narrow no-break space in the name of a screenshot."""
    return text if text.isascii() else unicodedata.normalize("NFC", _NO_BREAK_SPACE.sub(" ", text))


def _wikilink(inner: str) -> tuple[str, str, int, int] | None:
    """The target, the fragment, and the offset and length of the target as written."""
    bar = inner.find("|")
    named = inner[:bar] if bar > 0 else inner
    trimmed = named.strip().removesuffix("\\").rstrip()
    if not trimmed:
        return None
    target, _, fragment = trimmed.partition("#")
    return normal(target), normal(fragment), len(named) - len(named.lstrip()), len(target)


def _destination(written: str) -> tuple[str, str, int, int] | None:
    if ":" in written and not written.startswith(("./", "../")):
        return None
    decoded = _ESCAPED.sub(r"\1", written)
    if "%" in decoded:
        if _BAD_PERCENT.search(decoded):
            return None
        try:
            decoded = unquote(_RESERVED.sub("%25", decoded), errors="strict")
        except UnicodeDecodeError:
            return None
    target, _, fragment = normal(decoded).strip().partition("#")
    if not (target or fragment):
        return None
    path = written.strip().partition("#")[0].removesuffix("\\")
    return target, fragment, len(written) - len(written.lstrip()), len(path)
