"""Source files by content: parsed at most once, and not at all when the cache knows the answer."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from stilltrue.cache import Cache, digest
from stilltrue.codebase import languages
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.languages.magic_comments import magic_comments
from stilltrue.codebase.symbols import parsing
from stilltrue.codebase.symbols.formats import format_of, reader_of
from stilltrue.codebase.symbols.symbol import Definitions, Outline, Symbol
from stilltrue.errors import TextError
from stilltrue.forking import forked_map

if TYPE_CHECKING:
    from stilltrue.codebase.symbols.syntax import ParsedSource

T = TypeVar("T")

# A syntax tree takes some 50 times the memory of its source.
_MOST_PARSED_BYTES = 2**20
_MOST_OUTLINES = 1000
_MOST_READ_BYTES = 16 * 2**20


class SourceFile:
    """One version of one file. Any of its answers may raise TextError: too large, or nested too deep."""

    def __init__(self, sources: "Sources", key: str, path: str, read: Callable[[], bytes]) -> None:
        self._sources, self._key, self._path, self._read = sources, key, path, read
        self._fingerprints: dict[tuple[str, str], str] = {}

    @property
    def data(self) -> bytes:
        return self._sources.contents.get(self._key, lambda: (data := self._read(), len(data)))

    def text(self, kind: str, make: Callable[[bytes], str]) -> str:
        """Some form of the content, which is kept while there is room."""
        return self._sources.texts.get(f"{kind} {self._key}", lambda: (text := make(self.data), len(text)))

    @property
    def _parsed(self) -> "ParsedSource":
        return self._sources.trees.get(
            self._key, lambda: (parsing.parse(self._path, self.data), len(self.data))
        )

    @property
    def _definitions(self) -> "ParsedSource | Definitions":
        if parsing.is_lfs_pointer(self.data):
            return Definitions(Outline((), fault="git holds only a Git LFS pointer to it"), {})
        if language_of(self._path):
            return self._parsed
        return self._sources.formats.get(
            self._key, lambda: (parsing.parse_format(self._path, self.data), len(self.data))
        )

    @property
    def _pieces(self) -> list[tuple[int, "SourceFile"]]:
        """Each with the number of lines above it. None unless all are sound."""
        from stilltrue.codebase.symbols import pieces

        return self._sources.pieces.get(
            self._key, lambda: (self._if_sound(pieces.cut(self._path, self.data)), len(self.data))
        )

    def _if_sound(self, cut: Iterable[tuple[int, bytes]]) -> list[tuple[int, "SourceFile"]]:
        found = [(above, self._sources.piece(self._path, data)) for above, data in cut]
        with suppress(TextError):
            if not any(piece.outline.is_damaged or piece.outline.fault for _, piece in found):
                return found
        return []

    @cached_property
    def outline(self) -> Outline:
        from stilltrue.codebase.symbols import pieces

        if not has_symbols(self._path):
            return Outline(())
        if stored := self._sources.cache.get(self._outline_key):
            return _outline(stored)
        symbols = [(above, piece.outline.symbols) for above, piece in self._pieces]
        outline = Outline(pieces.joined(symbols)) if symbols else self._definitions.outline
        self._sources.cache.put(self._outline_key, _plain(outline))
        return outline

    def symbols_near(self, word: str, owner: str = "", as_field: bool = True) -> tuple[Symbol, ...]:
        """At least those whose own name or owner is the word. Far less is parsed than for the outline.

        It may lack those that do not belong to the `owner`, if one is given, and fields unless `as_field`.
        """
        if not word.isidentifier() or not language_of(self._path):
            return self.outline.symbols
        known, key = self._sources.cache.table(f"near {word}"), (self._key, owner, as_field)
        if key not in known:
            known[key] = [*map(tuple, self._read_near(word, owner, as_field))]
        return tuple(map(Symbol._make, known[key]))

    def _read_near(self, word: str, owner: str, as_field: bool) -> Sequence[Symbol]:
        from stilltrue.codebase.symbols import pieces

        holding = pieces.holding(word, self._path, self.data, owner, as_field)
        if holding == []:
            return []
        sound = self._if_sound(holding or ())
        is_enough = holding is not None and len(sound) == len(holding)

        def near(file: SourceFile) -> list[Symbol]:
            return [each for each in file.outline.symbols if word in "\0".join(each.parts[-2:])]

        return pieces.joined((above, near(each)) for above, each in sound) if is_enough else near(self)

    @cached_property
    def by_identity(self) -> dict[tuple[str, str], Symbol]:
        return {symbol.identity: symbol for symbol in self.outline.symbols}

    @cached_property
    def wholes(self) -> dict[Symbol, Symbol]:
        """From each of the `narrower` symbols to the one that the outline lists."""
        return {each: symbol for symbol in self.outline.symbols for each in symbol.narrower()}

    def find(self, identity: tuple[str, str]) -> Symbol | None:
        return self.by_identity.get(identity) or next(
            (each for each in self.wholes if each.identity == identity), None
        )

    def same_text_in(self, other: "SourceFile", symbol: Symbol) -> tuple[tuple[int, int], ...]:
        """Beside a syntax error the parser may read one text in two ways. These are its lines in `other`."""
        if other.outline.fault or not any(symbol.word in each.outline.unreadable for each in (self, other)):
            return ()
        key = f"same {self._symbol_key(symbol)} {other._key}"
        return self._sources.cache.remember(key, lambda: self._parsed.same_text_in(other._parsed, symbol))

    def fingerprint(self, symbol: Symbol | None) -> str:
        """Of one symbol, or of the whole file."""
        remember = self._sources.cache.remember
        if symbol:
            return self._known(symbol) or remember(self._symbol_key(symbol), lambda: self._digest(symbol))
        if language_of(self._path):
            return remember(self._key, lambda: self._parsed.file_fingerprint())
        return remember(self._key, lambda: parsing.text_fingerprint(self.data))

    @property
    def magic_comments(self) -> list[str]:
        return self._sources.cache.remember(f"magic {self._key}", lambda: magic_comments(self.lines(None)))

    def _digest(self, symbol: Symbol) -> str:
        key = symbol.identity
        holders = [piece for _, piece in self._pieces if key in piece.by_identity]
        if len(holders) == 1:
            return holders[0].fingerprint(holders[0].by_identity[key])
        return self._definitions.fingerprint(symbol)

    def _known(self, symbol: Symbol) -> str | None:
        key = symbol.kind, symbol.name
        if key not in self._fingerprints and (found := self._sources.cache.get(self._symbol_key(symbol))):
            self._fingerprints[key] = found
        return self._fingerprints.get(key)

    def _knows(self, names: Iterable[str]) -> bool:
        """Whether the cache has the outline, and the fingerprints of the symbols of these names."""
        if "outline" not in self.__dict__:
            if not (stored := self._sources.cache.get(self._outline_key)):
                return False
            self.outline = _outline(stored)
        return all(map(self._known, self._named(names, self.outline)))

    def _named(self, names: Iterable[str], outline: Outline) -> list[Symbol]:
        from stilltrue.codebase.symbols import spelling

        return [symbol for name in names for symbol in spelling.resolve(name, self._path, outline.symbols)]

    @property
    def _outline_key(self) -> str:
        return f"outline {self._key}"

    def _symbol_key(self, symbol: Symbol) -> str:
        return f"{self._key} {symbol.kind} {symbol.name}"

    def _results(self, data: bytes, names: Iterable[str]) -> dict[str, object]:
        """What the cache should hold about the symbols of these names."""
        if parsing.is_lfs_pointer(data):
            return {}
        try:
            parsed = parsing.parse(self._path, data)
            symbols = self._named(names, parsed.outline)
            fingerprints = {self._symbol_key(symbol): parsed.fingerprint(symbol) for symbol in symbols}
        except TextError:
            return {}
        return {self._outline_key: _plain(parsed.outline), **fingerprints}

    def lines(self, symbol: Symbol | None) -> list[str]:
        lines = self._sources.lines.get(self._key, lambda: (_lines(self.data), len(self.data)))
        spans = symbol.spans if symbol else ()
        return [line for first, last in spans for line in lines[first - 1 : last]] if symbol else lines[:]


@lru_cache(maxsize=2**8)  # the versions of a file share most of their pieces
def _piece_digest(data: bytes) -> str:
    return digest(data)


def has_symbols(path: str) -> bool:
    return bool(language_of(path) or format_of(path))


def _plain(outline: Outline) -> tuple[Any, ...]:
    return list(map(tuple, outline.symbols)), *outline[1:]


def _outline(plain: tuple[Any, ...]) -> Outline:
    return Outline(tuple(map(Symbol._make, plain[0])), *plain[1:])


def _lines(data: bytes) -> list[str]:
    text = parsing.unmarked(data).decode(errors="replace")
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


@lru_cache(maxsize=2**12)
def _read_as(path: str) -> str:
    return " ".join(languages.grammar_of(path) or [reader_of(path) or ""])


class Sources:
    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.forget()

    def forget(self) -> None:
        """Give back the memory. What is asked for later is read again."""
        self.contents: _Recent[bytes] = _Recent(3 * _MOST_READ_BYTES)
        self.texts: _Recent[str] = _Recent(_MOST_READ_BYTES)
        self.lines: _Recent[list[str]] = _Recent(_MOST_READ_BYTES // 8)
        self.trees: _Recent[ParsedSource] = _Recent(_MOST_PARSED_BYTES)
        self.formats: _Recent[Definitions] = _Recent(_MOST_PARSED_BYTES)
        self.pieces: _Recent[list[tuple[int, SourceFile]]] = _Recent(_MOST_READ_BYTES // 4)
        self._pieces: _Recent[SourceFile] = _Recent(_MOST_READ_BYTES // 4)
        self._files: _Recent[SourceFile] = _Recent(_MOST_OUTLINES)

    def file(self, blob: str, path: str, read: Callable[[], bytes]) -> SourceFile:
        key = f"{_read_as(path)} {blob}"
        return self._files.get(key, lambda: (SourceFile(self, key, path, read), 1))

    def keep(self, blob: str, path: str, data: bytes) -> None:
        """Hold a content that has just been read, while there is room."""
        if len(data) <= parsing.MAX_SOURCE_BYTES:
            self.contents.get(f"{_read_as(path)} {blob}", lambda: (data, len(data)))

    def piece(self, path: str, data: bytes) -> SourceFile:
        key = f"{_read_as(path)} {_piece_digest(data)}"
        return self._pieces.get(key, lambda: (SourceFile(self, key, path, lambda: data), len(data)))

    def parse_ahead(self, wanted: Iterable[tuple[SourceFile, str]]) -> None:
        """Cache the outline of each file, and the fingerprint of each name in it."""
        files: dict[str, tuple[SourceFile, set[str]]] = {}
        for file, name in wanted:
            files.setdefault(file._key, (file, set()))[1].add(name)
        batch, size = [], 0
        for file, names in files.values():
            if language_of(file._path) and not file._knows(names):
                with suppress(TextError):
                    batch.append((file, file.data, names))
                    size += len(batch[-1][1])
            if size > _MOST_READ_BYTES // 2:
                self._parse_batch(batch)
                batch, size = [], 0
        self._parse_batch(batch)

    def _parse_batch(self, batch: list[tuple[SourceFile, bytes, set[str]]]) -> None:
        batch.sort(key=lambda job: -len(job[1]))  # so that the shares come out even
        for results in forked_map(lambda job: job[0]._results(*job[1:]), batch, least_share=8):
            for key, value in results.items():
                self.cache.put(key, value)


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
