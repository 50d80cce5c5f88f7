"""The graph of one snapshot, and the questions that it answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from stilltrue.codebase.relations import Code

IMPORTS, EXTENDS, CONTAINS = "imports", "extends", "contains"


class Node(NamedTuple):
    """A source file, or a symbol of its outline."""

    path: str
    symbol: str | None  # as an anchor names it: `Queue::drain`
    parts: tuple[str, ...]  # the symbol's owners, then its own name
    kind: str  # a symbol's kind, "method" for the function of a type, or "file"
    line: int  # of the name; 0 for a file
    first_line: int
    last_line: int

    @property
    def name(self) -> str:
        return self.parts[-1] if self.parts else self.path.rpartition("/")[2]

    def code(self, repo: str) -> Code:
        """As a string, this is the node's id."""
        return Code(repo, self.path, self.symbol, self.parts)


class Edge(NamedTuple):
    source: Node
    target: Node
    relation: str
    line: int  # of a call's first occurrence in the source's file, and otherwise 0


class UnresolvedCall(NamedTuple):
    """A call that may go to this repository's code, with no proof of where."""

    caller: Node
    name: str  # empty if the callee is computed
    line: int


class Tables(NamedTuple):
    """The graph as plain data. A node is known by its place in the list."""

    nodes: list[tuple[str, str | None, tuple[str, ...], str, int, int, int]]
    edges: list[tuple[int, int, str, int]]
    unresolved: list[tuple[int, str, int]]
    skipped: dict[str, str]


class CodeGraph:
    """Nodes come in the order of their paths and then of the file, and edges in that of their ends."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.nodes = list(map(Node._make, tables.nodes))
        self.skipped = tables.skipped  # the files that could not be read, each with the reason

    def node(self, path: str, symbol: str | None = None) -> Node | None:
        at = self._places.get((path, symbol))
        return None if at is None else self.nodes[at]

    def edges(self, *relations: str) -> Iterator[Edge]:
        """Of these relations, or of all."""
        return self._edges(self._tables.edges, relations)

    def edges_from(self, node: Node, *relations: str) -> list[Edge]:
        return list(self._edges(self._by_source.get(self._places[node[:2]], []), relations))

    def edges_to(self, node: Node, *relations: str) -> list[Edge]:
        return list(self._edges(self._by_target.get(self._places[node[:2]], []), relations))

    def unresolved(self, *, caller: Node | None = None, name: str | None = None) -> list[UnresolvedCall]:
        """All of them, those that `caller` makes, or those of something called `name`."""
        at = self._places[caller[:2]] if caller else None
        return [
            UnresolvedCall(self.nodes[source], called, line)
            for source, called, line in self._tables.unresolved
            if at in (None, source) and name in (None, called)
        ]

    @property
    def unresolved_count(self) -> int:
        return len(self._tables.unresolved)

    def edge_counts(self) -> Counter[str]:
        return Counter(map(itemgetter(2), self._tables.edges))

    def as_json(self, repo: str) -> dict[str, object]:
        """In node-link form."""
        ids = [str(node.code(repo)) for node in self.nodes]
        unresolved = Counter(caller for caller, _, _ in self._tables.unresolved)
        nodes = [
            {
                "id": ids[at],
                "kind": node.kind,
                "name": node.name,
                "path": node.path,
                "line": node.line or None,
            }
            | ({"unresolved": unresolved[at]} if at in unresolved else {})
            for at, node in sorted(enumerate(self.nodes), key=lambda pair: ids[pair[0]])
        ]
        ends = sorted(
            (ids[source], ids[target], relation) for source, target, relation, _ in self._tables.edges
        )
        edges = [
            {"source": source, "target": target, "relation": relation} for source, target, relation in ends
        ]
        return {"directed": True, "multigraph": True, "graph": {}, "nodes": nodes, "edges": edges}

    def _edges(self, rows: list[tuple[int, int, str, int]], relations: tuple[str, ...]) -> Iterator[Edge]:
        nodes = self.nodes
        for source, target, relation, line in rows:
            if not relations or relation in relations:
                yield tuple.__new__(Edge, (nodes[source], nodes[target], relation, line))  # twice as fast

    @cached_property
    def _places(self) -> dict[tuple[str, str | None], int]:
        return {node[:2]: at for at, node in enumerate(self.nodes)}

    @cached_property
    def _by_source(self) -> dict[int, list[tuple[int, int, str, int]]]:
        return self._grouped(0)

    @cached_property
    def _by_target(self) -> dict[int, list[tuple[int, int, str, int]]]:
        return self._grouped(1)

    def _grouped(self, end: int) -> dict[int, list[tuple[int, int, str, int]]]:
        groups = defaultdict(list)
        for row in self._tables.edges:
            groups[row[1] if end else row[0]].append(row)
        return groups
