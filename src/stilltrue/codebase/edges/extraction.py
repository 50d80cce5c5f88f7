"""The facts of each file: from the cache, or parsed on every core."""

import marshal
from collections.abc import Iterator, Mapping
from importlib import import_module
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.cache import Cache, digest
from stilltrue.codebase.edges.facts import NO_SYMBOL, UNKNOWN, Facts
from stilltrue.codebase.edges.interfaces import interface_of
from stilltrue.codebase.languages import grammar_of, language_of
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols import parsing
from stilltrue.codebase.symbols.symbol import Outline
from stilltrue.errors import TextError
from stilltrue.forking import forked_map

if TYPE_CHECKING:
    from stilltrue.codebase.edges.reading import Reader
    from stilltrue.codebase.edges.resolving.resolver import Resolver
    from stilltrue.codebase.symbols.syntax import ParsedSource

_ROOM = "stilltrue.codebase.edges"
INTERFACE, BODY = "interface", "body"  # the second has all the terms, and the calls and imports to link
_BATCH_BYTES = 8 * 2**20
# Each language's room, and the suffix of the grammar that reads its `library.txt`.
LIBRARIES = {
    "rust": "rs",
    "python": "py",
    "javascript": "ts",
    "go": "go",
    "java": "java",
    "ruby": "rb",
    "c": "cpp",
}


class Extract(NamedTuple):
    """What is read of a file where only some edges matter."""

    callers: list[str | None]  # the symbols whose calls count. None is the file, which also makes the imports
    text: bytes | None  # parsed in its place, unless it has a syntax error


_Job = tuple[str, str, bytes, Extract | None]  # a path, its version and its content


class Dialect(NamedTuple):
    reader: "type[Reader]"
    resolver: "type[Resolver]"


def dialect(family: str) -> Dialect:
    room = f"{_ROOM}.{family}"
    return Dialect(import_module(f"{room}.reader").READER, import_module(f"{room}.resolver").RESOLVER)


def no_facts() -> Facts:
    return Facts([], [(UNKNOWN,)], [(-1, {}, [])], [], [], [], [], [], [])


def facts_of(
    snapshot: Snapshot, versions: Mapping[str, str], part: str, extracts: Mapping[str, Extract] = {}
) -> Iterator[tuple[str, Facts | str]]:
    """For each path its INTERFACE or its BODY, or why it has none. A version names blob and extract."""
    cache = snapshot.sources.cache
    batch: list[_Job] = []
    size = 0
    for path, version in versions.items():
        if stored := cache.get(_key(part, path, version)):
            yield path, _unpacked(stored)
            continue
        try:
            data = source.data if (source := snapshot.source(path)) else b""
            batch.append((path, version, data, extracts.get(path)))
            size += len(data)
        except TextError as error:
            yield path, str(error)
        if size > _BATCH_BYTES:
            yield from _parsed(batch, cache, part)
            batch, size = [], 0
    yield from _parsed(batch, cache, part)


def kept_interface(cache: Cache, path: str, version: str) -> Facts | None:
    facts = _unpacked(stored) if (stored := cache.get(_key(INTERFACE, path, version))) else None
    return no_facts() if isinstance(facts, str) else facts


def library_facts(family: str, cache: Cache) -> Facts:
    text = files(f"{_ROOM}.{family}").joinpath("library.txt").read_bytes()
    path = f"library.{LIBRARIES[family]}"
    stored = cache.remember(f"library {digest(text)}", lambda: _packed(path, text)[INTERFACE])
    return Facts._make(marshal.loads(stored))


def _key(part: str, path: str, version: str) -> str:
    return f"{part} {' '.join(grammar_of(path) or ())} {version}"


def _parsed(batch: list[_Job], cache: Cache, part: str) -> Iterator[tuple[str, Facts | str]]:
    batch.sort(key=lambda job: -len(job[2]))  # so that the shares come out even
    results = forked_map(lambda job: _packed(job[0], *job[2:]), batch, least_share=8)
    for (path, version, _, _), parts in zip(batch, results, strict=True):
        for each, stored in parts.items():
            cache.put(_key(each, path, version), stored)
        yield path, _unpacked(parts[part])


def _unpacked(stored: bytes) -> Facts | str:
    value = marshal.loads(stored)
    return value if isinstance(value, str) else Facts._make(value)


def _packed(path: str, data: bytes, extract: Extract | None = None) -> dict[str, bytes]:
    family, (callers, text) = language_of(path) or "", extract or (None, None)
    if callers is not None and text is None and len(data) <= parsing.MAX_SOURCE_BYTES:
        text = dialect(family).reader.hollowed(parsing.as_utf8(data), " ".join(filter(None, callers)))
    try:
        if text is None or (parsed := parsing.parse(path, text)).outline.is_damaged:
            parsed = parsing.parse(path, data)
        facts = _read(parsed, family, callers)
    except TextError as error:
        return dict.fromkeys((INTERFACE, BODY), marshal.dumps(str(error)))
    except (IndexError, ValueError):  # after a syntax error, a node may lack what its grammar promises
        return dict.fromkeys((INTERFACE, BODY), marshal.dumps("its syntax cannot be followed"))
    imports = facts.imports if callers is None or None in callers else []
    body = no_facts()._replace(terms=facts.terms, calls=facts.calls, imports=imports)
    return {INTERFACE: marshal.dumps(tuple(interface_of(facts))), BODY: marshal.dumps(tuple(body))}


def outline_facts(outline: Outline) -> Facts:
    """Of a file that has symbols and no code."""
    facts, owners = no_facts(), _owners(outline)
    for symbol in outline.symbols:
        lines = symbol.spans[0][0], symbol.spans[0][0], symbol.spans[-1][1]
        facts.symbols.append(
            (symbol.name, symbol.parts, symbol.kind, *lines, owners.get(symbol.parts[:-1], NO_SYMBOL))
        )
    return facts


def _owners(outline: Outline) -> dict[tuple[str, ...], int]:
    """Of namesakes, a type or module is the one that has members."""
    ranked = sorted(enumerate(outline.symbols), key=lambda pair: pair[1].kind in ("type", "module"))
    return {symbol.parts: at for at, symbol in ranked}


def _read(parsed: "ParsedSource", family: str, callers: list[str | None] | None) -> Facts:
    facts = no_facts()
    symbols, owners = parsed.outline.symbols, _owners(parsed.outline)
    by_byte: dict[int, int] = {}
    for at, symbol in enumerate(symbols):
        sites = parsed.groups[symbol.identity]
        names = [site.definition.name_node or site.nodes[-1] for site in sites]
        by_byte.update((name.start_byte, at) for name in names)
        owner = owners.get(symbol.parts[:-1], NO_SYMBOL)
        kind = symbol.kind
        if kind == "function" and (sites[0].scope.kind == "type" or sites[0].definition.owners):
            kind = "function" if owner != NO_SYMBOL and symbols[owner].kind == "module" else "method"
        lines = names[0].start_point[0] + 1, symbol.spans[0][0], symbol.spans[-1][1]
        facts.symbols.append((symbol.name, symbol.parts, kind, *lines, owner))
    every = enumerate([None, *(symbol.name for symbol in symbols)], NO_SYMBOL)
    wanted = None if callers is None else {at for at, name in every if name in callers}
    reader = dialect(family).reader(parsed, by_byte, facts, wanted)
    for root in parsed.roots:
        reader.read(root)
    return (
        facts if wanted is None else facts._replace(calls=[each for each in facts.calls if each[0] in wanted])
    )
