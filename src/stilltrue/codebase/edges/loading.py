"""The graph of a snapshot: from the cache while no file that it depends on has changed."""

from collections.abc import Collection

from stilltrue.cache import digest
from stilltrue.codebase.edges.facts import Callers
from stilltrue.codebase.edges.graph import CodeGraph, Tables
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.relations import Code
from stilltrue.codebase.repos.snapshot import FILE, Snapshot
from stilltrue.codebase.roles import has_test_cases, is_obsidian_file
from stilltrue.codebase.symbols.formats import SQL, format_of
from stilltrue.patterns import regex

# These say where an import leads.
MANIFEST = regex(r"(?:^|/)(?:Cargo\.toml|go\.mod|package\.json|[tj]sconfig[^/]*\.json)$")


def code_graph(snapshot: Snapshot, among: frozenset[str] | None = None) -> CodeGraph:
    """Only files whose content is new to the cache are parsed, and only those that an edit bears on linked.

    Where only the edges `among` some files matter, the test cases in other files are left out.
    """
    key = _key(snapshot, "whole" if among is None else "some cases")
    if among is not None:
        snapshot.sources.cache.put(f"cases {key}", among)
    return _graph(snapshot, _blobs(snapshot, among), key)


def graph_among(snapshot: Snapshot, codes: Collection[Code]) -> CodeGraph:
    """A graph with all the edges between these symbols and files.

    It is read from sources with parts cut out, so it lacks other edges, and its line numbers are wrong.
    """
    callers: Callers = {}
    for code in sorted(codes, key=str):
        callers.setdefault(code.path, []).append(code.symbol)
    return _graph(snapshot, _blobs(snapshot, frozenset(callers)), _key(snapshot, "some callers"), callers)


def _graph(snapshot: Snapshot, blobs: dict[str, str], key: str, callers: Callers | None = None) -> CodeGraph:
    cache, state = snapshot.sources.cache, digest(_state(blobs), repr(callers))
    if cache.get(f"state {key}") == state and (stored := cache.get(key)) and stored[0] == state:
        return CodeGraph(Tables._make(stored[1]))
    from stilltrue.codebase.edges.building import build

    tables = build(snapshot, blobs, list(filter(MANIFEST.search, blobs)), f"links {key}", callers)
    cache.put(key, (state, tuple(tables)))
    cache.put(f"state {key}", state)  # so that an outdated graph need not be read
    return CodeGraph(tables)


def cases_around(snapshot: Snapshot, codes: Collection[Code]) -> frozenset[str] | None:
    """The test cases that a graph needs to have all the edges at this code. None stands for all of them.

    Those of the cached graph stay, as it would else be built again for each question.
    """
    cache = snapshot.sources.cache
    if cache.get("state " + _key(snapshot, "whole")) or not any(map(has_test_cases, snapshot.files())):
        return None
    kept: frozenset[str] = cache.get("cases " + _key(snapshot, "some cases")) or frozenset()
    if not (codes := [code for code in codes if language_of(code.path)]):
        return kept
    blobs = _blobs(snapshot, None)

    def find() -> tuple[set[str] | None]:
        from stilltrue.codebase.edges.callers import possible_callers

        return (possible_callers(snapshot, blobs, codes),)

    [found] = cache.remember(f"callers {digest(_state(blobs), *sorted(map(str, codes)))}", find)
    return None if found is None else kept | found


def _state(blobs: dict[str, str]) -> str:
    return digest(*(f"{path} {blob}" for path, blob in blobs.items()))


def _key(snapshot: Snapshot, kind: str) -> str:
    """One of a kind is kept for a working tree and one for its commits, or each edit would add another."""
    return f"graph {digest(str(snapshot.git.folder))} {snapshot.commit is None} {kind}"


def _blobs(snapshot: Snapshot, among: frozenset[str] | None) -> dict[str, str]:
    wanted = (
        path
        for path in snapshot.files()
        if (language_of(path) or format_of(path) == SQL or MANIFEST.search(path))
        and not is_obsidian_file(path)
        and (among is None or path in among or not has_test_cases(path))
    )
    entries = ((path, snapshot.entry(path)) for path in sorted(wanted))
    return {path: entry.id for path, entry in entries if entry and entry.kind == FILE}
