"""Put the graph together from the facts of every file."""

import sys
from collections import defaultdict
from contextlib import suppress
from functools import partial
from itertools import accumulate, chain, count, repeat
from typing import Any

from stilltrue.cache import digest
from stilltrue.codebase.edges.extraction import (
    BODY,
    INTERFACE,
    LIBRARIES,
    Extract,
    dialect,
    facts_of,
    kept_interface,
    library_facts,
    no_facts,
    outline_facts,
)
from stilltrue.codebase.edges.facts import Callers, Facts
from stilltrue.codebase.edges.graph import CONTAINS, Tables
from stilltrue.codebase.edges.linking import Links
from stilltrue.codebase.edges.relinking import Linked, Relinker
from stilltrue.codebase.edges.resolving.values import NO_NODE, File
from stilltrue.codebase.foreign_keys import foreign_keys
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols.formats import SQL, format_of
from stilltrue.codebase.symbols.parsing import MAX_SOURCE_BYTES, as_utf8
from stilltrue.codebase.symbols.symbol import Outline
from stilltrue.errors import TextError

_FRAMES = 30_000  # enough to walk the deepest syntax tree that is let through


def build(
    snapshot: Snapshot, blobs: dict[str, str], manifests: list[str], key: str, callers: Callers | None = None
) -> Tables:
    """Under `key` the cache keeps what the next build can use again. With `callers`, only they are linked."""
    texts = _texts(snapshot, manifests)
    extracts = {} if callers is None else _extracts(snapshot, [*blobs], texts, callers)
    versions = blobs | {
        path: f"{blobs[path]} {digest(repr(each.callers), each.text or b'')}"
        for path, each in extracts.items()
    }
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, _FRAMES))
    try:
        return _tables(snapshot, versions, texts, key, extracts)
    finally:
        sys.setrecursionlimit(usual)  # the readers of JSON and TOML count on it to refuse endless nesting


def _extracts(
    snapshot: Snapshot, paths: list[str], manifests: dict[str, str], callers: Callers
) -> dict[str, Extract]:
    scripts = {}
    for path in paths:
        with suppress(TextError):
            source = language_of(path) == "javascript" and snapshot.source(path)
            if source and len(source.data) <= MAX_SOURCE_BYTES:
                scripts[path] = as_utf8(source.data)
    if scripts:
        from stilltrue.codebase.edges.javascript.shaking import shaken

        scripts = shaken(scripts, manifests, callers)
    return {path: Extract(callers.get(path, []), scripts.get(path)) for path in paths}


def _tables(
    snapshot: Snapshot, blobs: dict[str, str], texts: dict[str, str], key: str, extracts: dict[str, Extract]
) -> Tables:
    tables, cache = Tables([], [], [], {}), snapshot.sources.cache
    families: dict[str, dict[str, File]] = defaultdict(dict)
    code = {path: blob for path, blob in blobs.items() if language_of(path)}
    schemas = [(path, _schema(snapshot, path)) for path in blobs if format_of(path) == SQL]
    names: dict[str, list[str]] = {}
    for path, facts in sorted([*facts_of(snapshot, code, INTERFACE, extracts), *schemas]):
        if isinstance(facts, str):
            tables.skipped[path] = facts.partition(";")[0]  # the rest is advice on anchors
            facts = no_facts()
        first = len(tables.nodes)
        families[language_of(path) or ""][path] = File(path, facts, first)
        names[path] = [symbol[0] for symbol in facts.symbols]
        tables.nodes.append((path, None, (), "file", 0, 0, 0))
        tables.nodes.extend([(path, *symbol[:-1]) for symbol in facts.symbols])
        owners = enumerate([symbol[-1] for symbol in facts.symbols], first + 1)
        tables.edges.extend([(first + 1 + owner, at, CONTAINS, 0) for at, owner in owners])
    old_names, old = cache.get(key) or (names, dict[str, Any]())
    moved, linked = _moved(old_names, names), {}
    links: list[Links] = []
    for family in families.keys() & LIBRARIES:
        files = families.pop(family)
        library = File("", library_facts(family, cache), NO_NODE)
        relinker = Relinker(dialect(family).resolver(files, library, texts), blobs)
        if family in old:
            relinker.keep(Linked._make(old.pop(family)), partial(kept_interface, cache), moved)
        due = {path: blobs[path] for path in files if path not in relinker.linked.links}
        for path, body in facts_of(snapshot, due, BODY, extracts):
            relinker.link(path, no_facts() if isinstance(body, str) or path in tables.skipped else body)
        links += relinker.all_links()
        linked[family] = tuple(relinker.linked)
    cache.put(key, (names, linked))  # first, as `marshal` is slower with what two lists hold
    tables.edges.extend(dict.fromkeys(chain.from_iterable(each.edges for each in links)))
    tables.unresolved.extend(chain.from_iterable(each.unresolved for each in links))
    if schemas:
        places = {node[:2]: at for at, node in enumerate(tables.nodes)}
        for source, relation, target in foreign_keys("", snapshot):
            tables.edges.append(
                (places[source.path, source.symbol], places[target.path, target.symbol], relation, 0)
            )
    tables.edges.sort()
    tables.unresolved.sort()
    return tables


def _moved(before: dict[str, list[str]], now: dict[str, list[str]]) -> list[int]:
    """Today's number of each node of an earlier build, from the names of each file's symbols."""
    firsts = dict(zip(now, accumulate((len(names) + 1 for names in now.values()), initial=0), strict=False))
    moved: list[int] = []
    for path, names in before.items():
        first = firsts.get(path, NO_NODE)
        numbers = dict(zip(now.get(path, ()), count(first + 1)))
        moved += first, *map(numbers.get, names, repeat(NO_NODE))
    return moved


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
