"""A note's own words, quoted short, and so that they make no link, tag, embed or HTML."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.cache import Cache
from stilltrue.patterns import regex
from stilltrue.prose.text.mentions import read_mentions
from stilltrue.prose.text.passages import quoted
from stilltrue.vault.markdown.quoting import code_span, on_one_line
from stilltrue.vault.note import Note
from stilltrue.verdicts.findings import Finding

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_IN_A_PROPERTY, _IN_A_CALLOUT = 120, 240
_ACTIVE = regex(r"[\\`*_\[\]<>#!$%|~=^&@{}]|:(?=[:/])|(?<=www)\.", re.IGNORECASE)
_WIKILINK = regex(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
# A code span is matched only to be kept.
_HIDDEN = regex(r"(`[^`]*`)|%%.*?(?:%%|$)|<!--.*?(?:-->|$)")

_Piece = tuple[str, bool]  # some text, and whether it is code


class Passage(NamedTuple):
    """One that names an anchor's code."""

    line: int
    name: str  # as it is written there
    sentence: str  # on one line
    text: str  # all of it, with a fence that it introduces


def passages_naming(note: Note, finding: Finding, cache: Cache) -> list[Passage]:
    from stilltrue.prose.naming import naming

    mentions, found = read_mentions([note], cache)[note.path], dict[int, Passage]()
    named = {each for code in (finding.before, finding.now) if code for each in naming(mentions, code)}
    for each in sorted(named, key=lambda each: each.start):
        sentence = quoted(note.text, each.sentence, (each.start, each.end))
        text = note.text[slice(*each.passage)].replace("\r", "").strip("\ufeff\n")
        found.setdefault(each.passage[0], Passage(each.line, each.text, sentence, text))
    return list(found.values())


def still_says(note: Note, quote: str, cache: Cache) -> bool:
    """Whether the note has the sentence of a `stale_quote` as it was."""
    mentions = read_mentions([note], cache)[note.path]
    return any(
        plain_quote(quoted(note.text, each.sentence, (each.start, each.end)), each.text) == quote
        for each in mentions
    )


def plain_quote(sentence: str, word: str) -> str:
    """For a property. A long sentence is cut down to what stands around `word`."""
    text = "".join(text for text, _ in _around(_pieces(sentence or f"`{word}`"), word, _IN_A_PROPERTY))
    return re.sub(r"(?<=\[)(?=\[)|(?<=\])(?=\()", " ", text)


def inert_quote(sentence: str, word: str) -> str:
    """For the callout, where its code spans stay code."""
    return f"“{_inert(_around(_pieces(sentence or f'`{word}`'), word, _IN_A_CALLOUT))}”"


def inert_clause(clause: str) -> str:
    """Of one that we worded, in which only backticks are markup."""
    pieces = [(text, bool(number % 2)) for number, text in enumerate(on_one_line(clause).split("`"))]
    return _inert(_around(pieces, "", _IN_A_CALLOUT))


def escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def _inert(pieces: Iterable[_Piece]) -> str:
    result = ""
    for text, is_code in pieces:
        # Two spans that touch would open a longer one.
        result += " " * (is_code and result.endswith("`")) + (code_span if is_code else escaped)(text)
    return result


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("strikethrough")


def _pieces(sentence: str) -> list[_Piece]:
    [inline] = _parser().parseInline(_HIDDEN.sub(r"\1", sentence).strip())
    pieces: list[_Piece] = []
    for token in inline.children or ():
        is_code = token.type == "code_inline"
        text = on_one_line(token.content if is_code else _WIKILINK.sub(r"\1", token.content))
        if pieces and not is_code and not pieces[-1][1]:
            text = pieces.pop()[0] + text  # escaping must see `:` and `:` together
        pieces += [(text, is_code)] if text else []
    return pieces


def _around(pieces: list[_Piece], word: str, width: int) -> Iterator[_Piece]:
    whole = "".join(text for text, _ in pieces)
    start = max(0, min(whole.find(word) - width // 3, len(whole) - width))
    start = start and (whole.find(" ", start - 1, start + width // 4) + 1 or start)
    end = start + width
    if end < len(whole):
        end = max(whole.rfind(" ", end - width // 4, end + 1), 0) or end
    yield from [("… ", False)] if start else ()
    at = 0
    for text, is_code in pieces:
        if part := text[max(0, start - at) : max(0, end - at)]:
            yield part, is_code
        at += len(text)
    yield from [(" …", False)] if end < len(whole) else ()
