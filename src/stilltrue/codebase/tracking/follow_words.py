"""Which of the changed files are worth parsing in search of a symbol."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from weakref import WeakKeyDictionary

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.errors import TextError
from stilltrue.patterns import has_bytes, regex

_SEPARATORS = bytes(byte if re.match(rb"\w", bytes([byte])) else ord(" ") for byte in range(256))
_RUST_HEAD = regex(
    rb"(?:fn|mod|trait|struct|enum|union|type|const|static|mut|ref|macro_rules\s*!)\s+(?:r#)?\Z"
    rb"|impl\b(?:[^\n]*|[^{]*)\Z"
)
_LONGEST_HEAD = 500
_MANY_FILES = 200  # fewer stay in memory as they are

# One commit may move thousands of files, and many symbols are followed across it.
_vocabularies = WeakKeyDictionary[Snapshot, dict[str, bytes]]()


def holding(snapshot: Snapshot, paths: list[str], texts: Iterable[str], whole: bool = False) -> Iterator[str]:
    """The files that have the words of all these texts, also inside longer words unless `whole`."""
    words = " ".join(filter(str.isascii, texts)).encode().translate(_SEPARATORS).split()
    needles = [b" %s " % word if whole else word for word in words]
    for path in paths:
        has = _vocabulary(snapshot, path) if len(paths) >= _MANY_FILES else _words(snapshot, path, words)
        if has and all(map(has.__contains__, needles)):
            yield path


def _words(snapshot: Snapshot, path: str, needed: Iterable[bytes] = ()) -> bytes:
    """With a space on either side of each. None at all if the file lacks something that is needed."""
    with suppress(TextError):
        if (source := snapshot.source(path)) and all(has_bytes(source.data, each) for each in needed):
            return b" %s " % source.data.translate(_SEPARATORS)
    return b""


def _vocabulary(snapshot: Snapshot, path: str) -> bytes:
    """The same with each word once, which is small enough to keep."""
    known = _vocabularies.setdefault(snapshot, {})
    if path not in known:
        known[path] = (words := _words(snapshot, path)) and b" %s " % b" ".join(set(words.split()))
    return known[path]


def may_define(snapshot: Snapshot, path: str, symbol: Symbol) -> bool:
    """Most files that have a name only use it. In Rust that shows, as a keyword opens every item."""
    source = snapshot.source(path)
    if not source or language_of(path) != "rust":
        return bool(source)
    items = {symbol.parts[0], symbol.parts[0 if symbol.kind in ("field", "variant") else -1]}
    return all(_heads_an_item(name, source.data) for name in items if name.isascii() and name.isidentifier())


def _heads_an_item(name: str, data: bytes) -> bool:
    starts = (found.start() for found in re.finditer(rb"%s\b" % name.encode(), data))
    return any(_RUST_HEAD.search(data, max(0, start - _LONGEST_HEAD), start) for start in starts)
