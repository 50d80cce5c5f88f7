"""The graph of a snapshot: from the cache while no file that it depends on has changed."""

from stilltrue.cache import digest
from stilltrue.codebase.edges.graph import CodeGraph, Tables
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.snapshot import FILE, Snapshot
from stilltrue.codebase.roles import is_obsidian_file
from stilltrue.codebase.symbols.formats import SQL, format_of
from stilltrue.patterns import regex

# These say where an import leads.
MANIFEST = regex(r"(?:^|/)(?:Cargo\.toml|go\.mod|package\.json|[tj]sconfig[^/]*\.json)$")


def code_graph(snapshot: Snapshot) -> CodeGraph:
    """Only files whose content is new to the cache are parsed."""
    wanted = (
        path
        for path in snapshot.files()
        if (language_of(path) or format_of(path) == SQL or MANIFEST.search(path))
        and not is_obsidian_file(path)
    )
    entries = ((path, snapshot.entry(path)) for path in sorted(wanted))
    blobs = {path: entry.id for path, entry in entries if entry and entry.kind == FILE}
    state = digest(*(f"{path} {blob}" for path, blob in blobs.items()))
    # One graph is kept for a working tree and one for its commits, as each edit would otherwise add another.
    key = f"graph {digest(str(snapshot.git.folder))} {snapshot.commit is None}"
    cache = snapshot.sources.cache
    stored = cache.get(key)
    if stored is None or stored[0] != state:
        from stilltrue.codebase.edges.building import build

        stored = state, tuple(build(snapshot, blobs, list(filter(MANIFEST.search, blobs))))
        cache.put(key, stored)
    return CodeGraph(Tables._make(stored[1]))
