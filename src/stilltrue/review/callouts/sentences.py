"""A note's own words, quoted short, and so that they make no link, tag, embed or HTML."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from stilltrue.cache import Cache
from stilltrue.patterns import regex
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.text.mentions import read_mentions
from stilltrue.prose.text.passages import quoted
from stilltrue.review.callouts.callout import callout_lines
from stilltrue.vault.markdown.plain_text import Piece, plain_pieces
from stilltrue.vault.markdown.quoting import code_span, on_one_line
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import QUOTE
from stilltrue.verdicts.findings import Finding

_IN_A_PROPERTY, _IN_A_CALLOUT = 120, 240
_ACTIVE = regex(r"[\\`*_\[\]<>#!$%|~=^&@{}]|:(?=[:/])|(?<=www)\.", re.IGNORECASE)


class Passage(NamedTuple):
    """One that names an anchor's code."""

    line: int
    name: str  # as it is written there
    sentence: str  # on one line
    text: str  # all of it, with a fence that it introduces


def passages_naming(note: Note, finding: Finding, cache: Cache) -> list[Passage]:
    from stilltrue.prose.binding.naming import naming

    mentions, found = read_mentions([note], cache)[note.path], dict[int, Passage]()
    named = {each for code in (finding.before, finding.now) if code for each in naming(mentions, code)}
    for each in sorted(named, key=lambda each: each.start):
        sentence = quoted(note.text, each.sentence, (each.start, each.end))
        text = note.text[slice(*each.passage)].replace("\r", "").strip("\ufeff\n")
        found.setdefault(each.passage[0], Passage(each.line, each.text, sentence, text))
    return list(found.values())


def by_sentence(doubts: Iterable[Doubt], quote: Callable[[Doubt], str]) -> list[list[Doubt]]:
    """Group the doubts of each sentence. One that a shortened `quote` leaves out starts a new group."""
    groups, latest = [], dict[object, list[Doubt]]()
    for doubt in doubts:
        group = latest.get((doubt.repo, doubt.place))
        shown = quote(group[0]).replace("\\", "") if group else ""
        if not group or ("…" in shown and doubt.text.replace("\\", "") not in shown):
            group = latest[doubt.repo, doubt.place] = []
            groups.append(group)
        group.append(doubt)
    return groups


def still_quoted(
    note: Note, cache: Cache, among: Set[tuple[int, int]] | None = None
) -> Iterator[tuple[int, int]]:
    """Yield the span of each unchanged sentence that the note's `stale_quote` or its callout quotes."""
    quote, callout = note.word(QUOTE), "\n".join(callout_lines(note.text))
    for each in read_mentions([note], cache, with_loose=True)[note.path]:
        if among is not None and each.sentence not in among:
            continue
        sentence = quoted(note.text, each.sentence, (each.start, each.end))
        is_the_quote = _gist(plain_quote(sentence, each.text), each.text) == _gist(quote, each.text)
        if is_the_quote or inert_quote(sentence, each.text) in callout:
            yield each.sentence


def _gist(quote: str, word: str) -> str:
    """A quote without what older releases left out of it: signs like markup, and the target of a link."""
    return re.sub(rf" \([^()\s]*{re.escape(word)}[^()\s]*\)|[*_]", "", quote)


def plain_quote(sentence: str, word: str) -> str:
    """For a property. A long sentence is cut down to what stands around `word`."""
    text = "".join(text for text, _ in _shortened(sentence, word, _IN_A_PROPERTY))
    return re.sub(r"(?<=\[)(?=\[)|(?<=\])(?=\()", " ", text)


def inert_quote(sentence: str, word: str) -> str:
    """For the callout, where its code spans stay code."""
    return f"“{_inert(_shortened(sentence, word, _IN_A_CALLOUT))}”"


def inert_clause(clause: str) -> str:
    """Of one that we worded, in which only backticks are markup."""
    pieces = [(text, bool(number % 2)) for number, text in enumerate(on_one_line(clause).split("`"))]
    return _inert(_around(pieces, "", _IN_A_CALLOUT))


def inert_markdown(line: str, words: Sequence[str] = ()) -> str:
    """Return all of a line with its code spans and no other markup. `words` are names to keep whole."""
    return _inert(plain_pieces(line, words))


def escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def _inert(pieces: Iterable[Piece]) -> str:
    result = ""
    for text, is_code in pieces:
        # Two spans that touch would open a longer one.
        result += " " * (is_code and result.endswith("`")) + (code_span if is_code else escaped)(text)
    return result


def _shortened(sentence: str, word: str, width: int) -> Iterator[Piece]:
    return _around(plain_pieces(sentence or f"`{word}`", [word]), word, width)


def _around(pieces: list[Piece], word: str, width: int) -> Iterator[Piece]:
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
