"""Cut a file between its top-level items, so that the many versions of a large file share their parsing.

In these languages an item is read the same whatever stands around it. A cut that falls inside a string
or a bracket leaves a piece with a syntax error, and then the file is parsed whole.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.symbols.parsing import MAX_SOURCE_BYTES
from stilltrue.codebase.symbols.symbol import Symbol, named_apart
from stilltrue.codebase.symbols.uses import may_define
from stilltrue.patterns import regex

_Spans = tuple[tuple[int, int], ...]

_LEAST_BYTES = 2048
_CUTS = {
    "python": regex(rb"\n\n(?=(?:async )?def |class |@)"),
    "rust": regex(rb"\n\}\n\n(?=pub\b|(?:async )?fn |impl\b|struct |enum |const |#\[|//)"),
    "go": regex(rb"\n\}\n\n(?=func |type |//)"),
    "javascript": regex(
        rb"\n\n(?:(?<=;\n\n)|(?<=\n\}\n\n))(?=(?:export|async|function|class|interface|type|const) |/[/*])"
    ),
}
# What a Rust macro under a `cfg` declares depends on the items beside it.
_CONDITIONAL_MACRO = regex(rb"#\[cfg\b(?<![^\n]#\[cfg)(?:[^\n]*+\n(?=[#/ \t)])){0,20}+[^\n!]*+\n?[\w:]*+!")
_CONDITIONAL_ITEM = regex(rb"#\[cfg\((?!test\)\]\nmod tests\b)")
# What opens and closes a string that may run over many lines.
_LONG_QUOTES = {"python": (b'"""', b"'''"), "rust": (b'"',), "go": (b"`",), "javascript": (b"`",)}


class _Open(NamedTuple):
    """What some code may end inside. It errs towards too much."""

    braces: int = 0
    comment: bool = False
    quotes: frozenset[bytes] = frozenset()


def cut(path: str, data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each piece with the number of lines above it. None if it would be the only one."""
    pattern, start, above = _CUTS.get(language_of(path) or ""), 0, 0
    if not pattern or len(data) > MAX_SOURCE_BYTES or b"\r" in data:
        return
    if language_of(path) == "rust" and (
        _CONDITIONAL_MACRO.search(data) or (b"macro_rules!" in data and _CONDITIONAL_ITEM.search(data))
    ):
        return
    while found := pattern.search(data, start + _LEAST_BYTES):
        yield above, data[start : found.end()]
        start, above = found.end(), above + data.count(b"\n", start, found.end())
    if start:
        yield above, data[start:]


def holding(
    word: str, path: str, data: bytes, owner: str = "", as_field: bool = True
) -> list[tuple[int, bytes]] | None:
    """The pieces that may define the word, and its owner. None if it takes the whole file to tell."""
    found, skipped, needle, language = [], _Open(), word.encode(), language_of(path) or ""
    if language not in _CUTS or b"\r" in data or b"\0" in data or len(data) > MAX_SOURCE_BYTES:
        return None
    all_pieces = _kept_cut(path, data)
    likely = {
        above
        for above, piece in all_pieces or [(0, data)]
        if needle in piece
        and (not owner or may_define(owner.encode(), language, piece))
        and may_define(needle, language, piece, as_field)
    }
    last = max(likely, default=-1)
    for above, piece in takewhile(lambda each: each[0] <= last, all_pieces):
        if needle not in piece:
            skipped = _after(skipped, piece, language)
        elif skipped != _Open():
            return None
        elif above in likely or _after(skipped, piece, language) != skipped:
            found.append((above, piece))
    return found if all_pieces or not likely else None


@lru_cache(maxsize=48)  # one version is asked about many words
def _kept_cut(path: str, data: bytes) -> list[tuple[int, bytes]]:
    return [*cut(path, data)]


@lru_cache(maxsize=2**9)  # a file's versions share most of their pieces
def _after(before: _Open, piece: bytes, language: str) -> _Open:
    opening, closing = (b"\n" + piece).rfind(b"\n/*"), piece.rfind(b"*/")
    return _Open(
        before.braces + piece.count(b"{") - piece.count(b"}"),
        before.comment if opening == closing == -1 else opening > closing,
        before.quotes ^ {quote for quote in _LONG_QUOTES[language] if _unescaped(quote, piece) % 2},
    )


def _unescaped(quote: bytes, data: bytes) -> int:
    return data.count(quote) - data.count(b"\\" + quote) - data.count(b"'%b'" % quote)


def joined(pieces: Iterable[tuple[int, Iterable[Symbol]]]) -> tuple[Symbol, ...]:
    symbols: dict[tuple[str, str], Symbol] = {}
    for above, own in pieces:
        for each in own:
            key, spans = each.identity, _lowered(each.spans, above)
            first = symbols.get(key)
            instances = dict(first.instances if first else ())
            for name, lines in each.instances:
                instances[name] = instances.get(name, ()) + _lowered(lines, above)
            _, parts, kind, earlier, trait, _ = first or each
            spans = earlier + spans if first else spans
            symbols[key] = Symbol(key[0], parts, kind, spans, trait, tuple(instances.items()))
    functions = {each.parts for each in symbols.values() if each.kind == "function"}
    return named_apart(list(symbols.values()), functions)


def _lowered(spans: _Spans, lines: int) -> _Spans:
    return tuple([(first + lines, last + lines) for first, last in spans])
