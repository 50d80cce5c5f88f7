"""Text as the search index takes it, and a word of a search as an FTS5 expression."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from stilltrue.index.sections import own_words
from stilltrue.patterns import regex
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.frontmatter.positions import scalars
from stilltrue.vault.note import Note

# Scripts that put no space between words, or hang particles on them: Thai to Khmer, kana, Han and Hangul.
_UNSPACED = regex(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
    "\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]"
)
_DROPPED = regex(
    "[\u00ad\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff"  # soft hyphens and accents
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew points and cantillation
    "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u08d3-\u08ff\u0711\u0730-\u074a"  # Arabic, Syriac
    "\u061c\u200e\u200f\u2060\ufe00-\ufe0f\ud800-\udfff]"  # what is not seen, or is not text
)
_PLAIN_LETTERS = str.maketrans(
    {"\u00f8": "o", "\u0142": "l", "\u0111": "d", "\u0131": "i", "\u00e6": "ae", "\u0153": "oe"}
    | {"\u0671": "\u0627"}  # an alef with its mark built in
)
# The start of a word inside `drainQueue` or `HTTPServer`, but not inside `URLs`.
_HUMP = regex(r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]{2}|[a-rt-z]))")
_COMPOUND = regex(r"\b[A-Za-z0-9]++(?:[_-]++[A-Za-z0-9]++)++")
_TOKEN = regex(r"(?:[^\W_]|[\u0900-\u0963\u0970-\u17ff])+")
# The signs that make another name of one letter: `C++`, `F#`.
_PLUSES, _SHARP = re.compile(r"\+\+(?<=\b[a-z]..)"), re.compile(r"#(?<=\b[a-z].)(?![^\W\d]|[#^])")
_OPENING_WORDS = 80  # in which most notes say what they are about
_NOT_SEARCHED = frozenset(
    [
        "title",
        "aliases",
        "alias",
        "code_refs",
        "status",
        "type",
        "date",
        "updated",
        "verified",
        "stale_reason",
        "stale_quote",
        "dismissed",
        "stale_since",
        "stale_from",
        "stale_report",
        "still_true",
        "apply_fixes",
        "stale_fixes",
        "anchor_problem",
    ]
)


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _DROPPED.sub("", unicodedata.normalize("NFKD", text)))


def spaced(text: str) -> str:
    """Folded, with `_` at each hump of an identifier and each letter of an unspaced script apart."""
    text = _HUMP.sub(lambda hump: "_" + hump[0], _unaccented(text)).casefold()
    text = _SHARP.sub("sharp ", _PLUSES.sub("plusplus ", text))
    if text.isascii():
        return text
    return _UNSPACED.sub(lambda letter: f" {letter[0]} ", text.translate(_PLAIN_LETTERS))


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(spaced(text))


def _joined(text: str) -> str:
    """Each compound as one word too, so that `websocket` finds `WebSocket`."""
    return " ".join(_COMPOUND.findall(text)).replace("_", "").replace("-", "")


def searchable_columns(note: Note) -> tuple[str, ...]:
    names = dict.fromkeys([note.title, note.name, *_texts([note.get("aliases"), note.get("alias")])])
    properties = [value for key, value in note.properties.items() if key.lower() not in _NOT_SEARCHED]
    anchors = (f"{anchor.path} {anchor.symbol or ''}" for anchor in read_anchors(note))
    title, about = spaced("\n".join(names)), spaced("\n".join([*_texts(properties), *anchors]))
    body = spaced(own_words(note).body)
    opening = " ".join(word[0] for word in islice(_TOKEN.finditer(body), _OPENING_WORDS))
    return title, _joined(title), about, body, _joined(f"{about}\n{body}"), opening


def _texts(value: Any) -> Iterator[str]:
    return (str(item) for _, item in scalars(value) if item is not None and not isinstance(item, bool))


class Term(NamedTuple):
    """A word, an identifier or a phrase in quotes. Its tokens hold nothing that FTS5 reads as syntax."""

    tokens: tuple[str, ...]

    @property
    def phrases(self) -> list[str]:
        """Apart and as one word."""
        return [*dict.fromkeys(f'"{gap.join(self.tokens)}"' for gap in (" ", ""))]

    def expression(self, prefix: bool = False) -> str:
        return "(" + " OR ".join(phrase + "*" * prefix for phrase in self.phrases) + ")"

    def pieces(self) -> list["Term"]:
        """A sentence in an unspaced script as pairs of letters, which most of its words are."""
        if len(self.tokens) > 2 and all(map(_UNSPACED.match, self.tokens)):
            return [Term(pair) for pair in zip(self.tokens, self.tokens[1:], strict=False)]
        return [self]
