"""The graph itself. Edges are found node by node, so a question reads only the code that it comes near."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from stilltrue.codebase.edge_sources import edge_source
from stilltrue.codebase.relations import Code, EdgeSource, ScipState
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.graph.code import CodeMap
from stilltrue.graph.naming import find_node
from stilltrue.index.notes import Card, Index
from stilltrue.index.parts import LINKS_TO

Node = Card | Code
ANCHORS, CONTAINS = "anchors", "contains"


def node_id(node: Node) -> str:
    """As the commands take it: a note's path, or `repo:path::Symbol`."""
    return node.path if isinstance(node, Card) else str(node)


def node_json(node: Node) -> dict[str, Any]:
    return {"id": node_id(node), "kind": "note" if isinstance(node, Card) else "code", **node.as_json()}


class Edge(NamedTuple):
    source: Node
    relation: str
    target: Node

    def other(self, node: Node) -> Node:
        return self.target if node == self.source else self.source

    def as_json(self) -> dict[str, Any]:
        return {"source": node_id(self.source), "relation": self.relation, "target": node_id(self.target)}


class Network:
    def __init__(self, index: Index, repos: Repos, all_members: bool = False) -> None:
        """With `all_members`, a type or file contains all that a SCIP index lists, anchored or not."""
        self.index, self.codes, self._all_members = index, CodeMap(index, repos), all_members
        self._calls: dict[str, EdgeSource | None] = {}
        self._asked: list[Code] = []

    def find(self, name: str) -> Node:
        """Code that is asked about joins the graph even if no note anchors it."""
        found = find_node(self.codes, name)
        if isinstance(found, str):
            return self.index.card(found)
        self._asked.append(found)
        return found

    def edges(self, node: Node) -> list[Edge]:
        """Both ways, the most telling first."""
        found = {*self.outgoing(node), *self._incoming(node)}

        def order(edge: Edge) -> tuple[object, ...]:
            other = edge.other(node)
            weak = edge.relation in (LINKS_TO, CONTAINS)
            is_retired = isinstance(other, Card) and other.is_retired
            return weak, edge.source != node, edge.relation, is_retired, node_id(other)

        return sorted(found, key=order)

    def outgoing(self, node: Node) -> Iterator[Edge]:
        index = self.index
        if isinstance(node, Card):
            yield from (
                Edge(node, link.relation, index.card(link.target)) for link in index.links_from(node.path)
            )
            yield from (Edge(node, ANCHORS, self.codes.of(anchor)) for anchor in index.anchors_of(node.path))
        else:
            yield from self.containing(node)
            if calls := self._calls_of(node):
                yield from (Edge(*call) for call in calls.outgoing(node))

    def containing(self, code: Code) -> list[Edge]:
        return [Edge(code, CONTAINS, other) for other in self._near(code) if code.contains(other)]

    def _incoming(self, node: Node) -> Iterator[Edge]:
        index = self.index
        if isinstance(node, Card):
            yield from (
                Edge(index.card(link.source), link.relation, node) for link in index.links_to(node.path)
            )
        else:
            yield from (Edge(found.note, ANCHORS, node) for found in self.codes.anchorings(node))
            yield from (Edge(other, CONTAINS, node) for other in self._near(node) if other.contains(node))
            if calls := self._calls_of(node):
                yield from (Edge(*call) for call in calls.incoming(node))

    def _near(self, code: Code) -> list[Code]:
        calls = self._calls_of(code) if self._all_members else None
        members = calls.members(code.path) if calls else ()
        return [*self.codes.near(code), *self._asked, *members]

    def _calls_of(self, code: Code) -> EdgeSource | None:
        if code.repo not in self._calls:
            repo = self.codes.repos.get(code.repo)
            self._calls[code.repo] = edge_source(repo) if repo else None
        return self._calls[code.repo]

    def scip_states(self, nodes: Iterable[Node]) -> tuple[ScipState, ...]:
        """Of the repos that these nodes are in, or that were searched."""
        codes = [node for node in nodes if isinstance(node, Code) and self._calls_of(node)]
        return tuple(
            state
            for repo, calls in sorted(self._calls.items())
            for state in (calls.states(code.path for code in codes if code.repo == repo) if calls else ())
        )
