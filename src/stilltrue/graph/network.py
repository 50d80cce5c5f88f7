"""The graph itself. Edges are found node by node, so a question reads only the code that it comes near."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.graph.code import Code, CodeMap
from stilltrue.graph.naming import find_node
from stilltrue.graph.scip_state import ScipState, scip_state
from stilltrue.index.notes import Card, Index
from stilltrue.index.parts import LINKS_TO

if TYPE_CHECKING:
    from stilltrue.graph.calls import Calls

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
        self._calls: dict[str, Calls | None] = {}
        self._asked: list[Code] = []

    def find(self, name: str, folder: Path | None = None) -> Node:
        """Code that is asked about joins the graph even if no note anchors it."""
        found = find_node(self.codes, name, folder or Path.cwd())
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
        members = (each.code for each in calls.defined(code.path)) if calls else ()
        return [*self.codes.near(code), *self._asked, *members]

    def _calls_of(self, code: Code) -> "Calls | None":
        if code.repo not in self._calls:
            self._calls[code.repo] = None
            if (repo := self.codes.repos.get(code.repo)) and repo.scip:
                from stilltrue.graph.calls import Calls

                self._calls[code.repo] = Calls(repo.scip, [repo.scip.present])
        return self._calls[code.repo]

    def scip_states(self, nodes: Iterable[Node]) -> tuple[ScipState, ...]:
        """Of the repos that these nodes are in, or that were searched."""
        for node in nodes:
            if isinstance(node, Code) and (calls := self._calls_of(node)):
                calls.examined.add(node.path)
        used = (calls for _, calls in sorted(self._calls.items()) if calls)
        return tuple(scip_state(calls.index, calls.index.outdated(calls.examined)) for calls in used)
