"""The keys of config files. They have no edges, so they are not in the graph, and are read when asked for."""

import re
from collections.abc import Sequence
from contextlib import suppress

from stilltrue.callgraph.graph import CallGraph
from stilltrue.codebase.edges.graph import Node
from stilltrue.codebase.roles import is_test_file
from stilltrue.codebase.symbols import spelling
from stilltrue.codebase.symbols.formats import KEYS, format_of
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.errors import TextError

_MOST_BYTES = 100_000  # a longer file holds data or locked versions


def keys_with(call_graph: CallGraph, text: str) -> list[Node]:
    """All of the files that hold the text's longest word."""
    word, snapshot = (
        max(re.findall(r"[^\W_]+", text), key=len, default="").lower(),
        call_graph.source.snapshot,
    )
    found = []
    for path in snapshot.files() if word else ():
        with suppress(TextError):
            source = format_of(path) == KEYS and not is_test_file(path) and snapshot.source(path)
            if source and len(source.data) < _MOST_BYTES and word.encode() in source.data.lower():
                found += _nodes(path, source.outline.symbols)
    return found


def keys_named(call_graph: CallGraph, path: str, name: str) -> list[Node]:
    with suppress(TextError):
        if source := call_graph.source.snapshot.source(path):
            return _nodes(path, spelling.resolve(name, path, source.outline.symbols))
    return []


def _nodes(path: str, keys: Sequence[Symbol]) -> list[Node]:
    return [Node(path, key.name, key.parts, key.kind, key.spans[0][0], *key.spans[0]) for key in keys]
