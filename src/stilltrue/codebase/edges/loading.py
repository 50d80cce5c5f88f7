"""The graph of a snapshot: from the cache while no file that it depends on has changed."""

import marshal
from collections.abc import Container

from stilltrue.cache import digest
from stilltrue.codebase.edges.graph import CodeGraph, Tables
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.snapshot import FILE, Snapshot
from stilltrue.codebase.roles import has_test_cases, is_obsidian_file
from stilltrue.codebase.symbols.formats import SQL, format_of
from stilltrue.patterns import regex

# These say where an import leads.
MANIFEST = regex(r"(?:^|/)(?:Cargo\.toml|go\.mod|package\.json|[tj]sconfig[^/]*\.json)$")


def code_graph(snapshot: Snapshot, among: Container[str] | None = None) -> CodeGraph:
    """Only files whose content is new to the cache are parsed, and only those that an edit bears on linked.

    Where only the edges `among` some files matter, the test cases in other files are left out.
    """
    wanted = (
        path
        for path in snapshot.files()
        if (language_of(path) or format_of(path) == SQL or MANIFEST.search(path))
        and not is_obsidian_file(path)
        and (among is None or path in among or not has_test_cases(path))
    )
    entries = ((path, snapshot.entry(path)) for path in sorted(wanted))
    blobs = {path: entry.id for path, entry in entries if entry and entry.kind == FILE}
    state = digest(*(f"{path} {blob}" for path, blob in blobs.items()))
    # One graph is kept for a working tree and one for its commits, as each edit would otherwise add another.
    key = f"graph {digest(str(snapshot.git.folder))} {snapshot.commit is None} {among is None}"
    cache = snapshot.sources.cache
    stored = cache.get(key)
    if stored and stored[0] == state:
        return CodeGraph(Tables._make(marshal.loads(stored[1])))
    from stilltrue.codebase.edges.building import build

    tables = build(snapshot, blobs, list(filter(MANIFEST.search, blobs)), f"links {key}")
    cache.put(key, (state, marshal.dumps(tuple(tables))))  # packed, so that an outdated one is never unpacked
    return CodeGraph(tables)
