"""Cut a file between its top-level items, so that the many versions of a large file share their parsing.

In these languages an item is read the same whatever stands around it. A cut that falls inside a string
or a bracket leaves a piece with a syntax error, and then the file is parsed whole.
"""

import re
from collections.abc import Iterable, Iterator

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.symbols.parsing import MAX_SOURCE_BYTES
from stilltrue.codebase.symbols.symbol import Outline, Symbol, named_apart

_Spans = tuple[tuple[int, int], ...]

_LEAST_BYTES = 2048
_CUTS = {
    "python": re.compile(rb"\n\n(?=(?:async )?def |class |@)"),
    "rust": re.compile(rb"\n\}\n\n(?=pub\b|(?:async )?fn |impl\b|struct |enum |const |#\[|//)"),
    "go": re.compile(rb"\n\}\n\n(?=func |type |//)"),
    "javascript": re.compile(
        rb"\n\n(?:(?<=;\n\n)|(?<=\n\}\n\n))(?=(?:export|async|function|class|interface|type|const) |/[/*])"
    ),
}
# What a Rust macro under a `cfg` declares depends on the items beside it.
_CONDITIONAL_MACRO = re.compile(rb"(?m)^#\[cfg\b(?:[^\n]*+\n(?=[#/ \t)])){0,20}+[^\n!]*+\n?[\w:]*+!")
# What opens and closes a string that may run over many lines.
_LONG_QUOTES = {"python": (b'"""', b"'''"), "rust": (b'"',), "go": (b"`",), "javascript": (b"`",)}


def cut(path: str, data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each piece with the number of lines above it. None if it would be the only one."""
    pattern, start, above = _CUTS.get(language_of(path) or ""), 0, 0
    if not pattern or len(data) > MAX_SOURCE_BYTES or b"\r" in data:
        return
    if language_of(path) == "rust" and _CONDITIONAL_MACRO.search(data):
        return
    while found := pattern.search(data, start + _LEAST_BYTES):
        yield above, data[start : found.end()]
        start, above = found.end(), above + data.count(b"\n", start, found.end())
    if start:
        yield above, data[start:]


def holding(word: str, path: str, data: bytes) -> list[tuple[int, bytes]] | None:
    """The pieces that have the word. None if the file is not cut, or if one may lie inside something."""
    found, start, end = [], 0, 0
    for above, piece in cut(path, data):
        if word.encode() in piece:
            if _leaves_open(path, data[start:end]):
                return None
            found.append((above, piece))
            start = end + len(piece)
        end += len(piece)
    return found if end else None


def _leaves_open(path: str, code: bytes) -> bool:
    """Whether it may end inside a brace, a comment or a string. It errs towards yes."""
    if code.count(b"{") != code.count(b"}") or (b"\n" + code).rfind(b"\n/*") > code.rfind(b"*/"):
        return True
    return any(_unescaped(quote, code) % 2 for quote in _LONG_QUOTES[language_of(path) or ""])


def _unescaped(quote: bytes, data: bytes) -> int:
    return data.count(quote) - data.count(b"\\" + quote) - data.count(b"'%b'" % quote)


def joined(pieces: Iterable[tuple[int, Outline]]) -> Outline:
    symbols: dict[tuple[str, str], Symbol] = {}
    for above, outline in pieces:
        for each in outline.symbols:
            key, spans = each.identity, _lowered(each.spans, above)
            first = symbols.get(key)
            instances = dict(first.instances if first else ())
            for name, lines in each.instances:
                instances[name] = instances.get(name, ()) + _lowered(lines, above)
            _, parts, kind, earlier, trait, _ = first or each
            spans = earlier + spans if first else spans
            symbols[key] = Symbol(key[0], parts, kind, spans, trait, tuple(instances.items()))
    functions = {each.parts for each in symbols.values() if each.kind == "function"}
    return Outline(named_apart(list(symbols.values()), functions))


def _lowered(spans: _Spans, lines: int) -> _Spans:
    return tuple([(first + lines, last + lines) for first, last in spans])
