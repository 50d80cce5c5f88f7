"""Put the graph together from the facts of every file."""

import sys
from collections import defaultdict
from contextlib import suppress

from stilltrue.codebase.edges.extraction import (
    LIBRARIES,
    dialect,
    facts_of,
    library_facts,
    no_facts,
    outline_facts,
)
from stilltrue.codebase.edges.facts import Facts
from stilltrue.codebase.edges.graph import CONTAINS, Tables
from stilltrue.codebase.edges.linking import Linker
from stilltrue.codebase.edges.resolving.values import NO_NODE, File
from stilltrue.codebase.foreign_keys import foreign_keys
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols.formats import SQL, format_of
from stilltrue.codebase.symbols.symbol import Outline
from stilltrue.errors import TextError

_FRAMES = 30_000  # enough to walk the deepest syntax tree that is let through


def build(snapshot: Snapshot, blobs: dict[str, str], manifests: list[str]) -> Tables:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, _FRAMES))
    try:
        return _tables(snapshot, blobs, manifests)
    finally:
        sys.setrecursionlimit(usual)  # the readers of JSON and TOML count on it to refuse endless nesting


def _tables(snapshot: Snapshot, blobs: dict[str, str], manifests: list[str]) -> Tables:
    tables = Tables([], [], [], {})
    families: dict[str, dict[str, File]] = defaultdict(dict)
    code = {path: blob for path, blob in blobs.items() if language_of(path)}
    schemas = [path for path in blobs if format_of(path) == SQL]
    for path, facts in sorted(
        [*facts_of(snapshot, code), *[(path, _schema(snapshot, path)) for path in schemas]]
    ):
        if isinstance(facts, str):
            tables.skipped[path] = facts.partition(";")[0]  # the rest is advice on anchors
            facts = no_facts()
        file = families[language_of(path) or ""][path] = File(path, facts, len(tables.nodes))
        tables.nodes.append((path, None, (), "file", 0, 0, 0))
        for at, symbol in enumerate(facts.symbols):
            tables.nodes.append((path, *symbol[:-1]))
            tables.edges.append((file.node_around(symbol[-1]), file.node_of(at), CONTAINS, 0))
    texts = _texts(snapshot, manifests)
    while families:
        family, files = families.popitem()
        if family in LIBRARIES:
            library = File("", library_facts(family, snapshot.sources.cache), NO_NODE)
            linker = Linker(dialect(family).resolver(files, library, texts))
            linker.link()
            tables.edges.extend((*edge, line) for edge, line in linker.edges.items())
            tables.unresolved.extend(linker.unresolved)
    if schemas:
        places = {node[:2]: at for at, node in enumerate(tables.nodes)}
        for source, relation, target in foreign_keys("", snapshot):
            tables.edges.append(
                (places[source.path, source.symbol], places[target.path, target.symbol], relation, 0)
            )
    tables.edges.sort()
    tables.unresolved.sort()
    return tables


def _schema(snapshot: Snapshot, path: str) -> Facts | str:
    try:
        outline = source.outline if (source := snapshot.source(path)) else Outline(())
    except TextError as error:
        return str(error)
    return outline.fault or outline_facts(outline)


def _texts(snapshot: Snapshot, paths: list[str]) -> dict[str, str]:
    texts = {}
    for path in paths:
        with suppress(TextError):
            if source := snapshot.source(path):
                texts[path] = source.data.decode("utf-8-sig", errors="replace")
    return texts
