"""Source files by content: parsed at most once, and not at all when the cache knows the answer."""

from collections import OrderedDict
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

from stilltrue.cache import Cache
from stilltrue.codebase import parsing
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.symbols import Outline, Symbol

if TYPE_CHECKING:
    from stilltrue.codebase.syntax import ParsedSource

T = TypeVar("T")

# A syntax tree takes some 50 times the memory of its source.
_MOST_PARSED_BYTES = 2 * 2**20
_MOST_READ_BYTES = 48 * 2**20


class SourceFile:
    """One version of one file. Any of its answers may raise TextError: too large, or nested too deep."""

    def __init__(self, sources: "Sources", key: str, path: str, read: Callable[[], bytes]) -> None:
        self._sources, self._key, self._path, self._read = sources, key, path, read

    @property
    def data(self) -> bytes:
        return self._sources.contents.get(self._key, lambda: (data := self._read(), len(data)))

    @property
    def _parsed(self) -> "ParsedSource":
        return self._sources.trees.get(
            self._key, lambda: (parsing.parse(self._path, self.data), len(self.data))
        )

    @cached_property
    def outline(self) -> Outline:
        if not language_of(self._path):
            return Outline(())

        def plain() -> tuple[list[tuple[object, ...]], frozenset[str]]:
            outline = self._parsed.outline
            return [tuple(symbol) for symbol in outline.symbols], outline.unreadable

        symbols, unreadable = self._sources.cache.remember(f"outline {self._key}", plain)
        return Outline(tuple(map(Symbol._make, symbols)), unreadable)

    @cached_property
    def by_identity(self) -> dict[tuple[str, str], Symbol]:
        return {symbol.identity: symbol for symbol in self.outline.symbols}

    def fingerprint(self, symbol: Symbol | None) -> str:
        """Of one symbol, or of the whole file."""
        remember = self._sources.cache.remember
        if symbol:
            return remember(
                f"{self._key} {symbol.kind} {symbol.name}", lambda: self._parsed.fingerprint(symbol)
            )
        if language_of(self._path):
            return remember(self._key, lambda: self._parsed.file_fingerprint())
        return remember(self._key, lambda: parsing.text_fingerprint(self.data))

    def lines(self, symbol: Symbol | None) -> list[str]:
        lines = (
            self.data.decode("utf-8-sig", errors="replace")
            .replace("\r\n", "\n")
            .removesuffix("\n")
            .split("\n")
        )
        return [line for first, last in symbol.spans for line in lines[first - 1 : last]] if symbol else lines


class Sources:
    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.contents: _Recent[bytes] = _Recent(_MOST_READ_BYTES)
        self.trees: _Recent[ParsedSource] = _Recent(_MOST_PARSED_BYTES)
        self._files: _Recent[SourceFile] = _Recent(2000)

    def file(self, blob: str, path: str, read: Callable[[], bytes]) -> SourceFile:
        key = f"{parsing.revision(path)} {blob}"
        return self._files.get(key, lambda: (SourceFile(self, key, path, read), 1))


class _Recent(Generic[T]):
    """Keeps the values last used, up to a total size."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._values: OrderedDict[str, tuple[T, int]] = OrderedDict()

    def get(self, key: str, make: Callable[[], tuple[T, int]]) -> T:
        if key in self._values:
            self._values.move_to_end(key)
            return self._values[key][0]
        value, size = make()
        while self._values and self._room < size:
            self._room += self._values.popitem(last=False)[1][1]
        self._values[key] = value, size
        self._room -= size
        return value
