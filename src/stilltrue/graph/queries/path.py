"""The way from one note or symbol to another."""

import heapq
from typing import Any, NamedTuple

from stilltrue.codebase.relations import CALLS, ScipState
from stilltrue.graph.network import CONTAINS, Edge, Network, Node, node_id, node_json
from stilltrue.index.capping import capped
from stilltrue.index.notes import Card, open_index
from stilltrue.index.parts import LINKS_TO
from stilltrue.workspace import Workspace

# A step costs more where it says less. Two firm steps still cost more than one weak one.
_CALL, _FIRM, _WEAK, _BACKWARDS, _DETOUR = 5, 10, 15, 1, 20


class Way(NamedTuple):
    start: Node
    end: Node
    found: bool
    edges: tuple[Edge, ...]  # in order from the start, each pointing as it was written
    omitted: int
    scip: tuple[ScipState, ...]

    @property
    def nodes(self) -> list[Node]:
        nodes = [self.start] if self.found else []
        for edge in self.edges:
            nodes.append(edge.other(nodes[-1]))
        return nodes

    def as_json(self) -> dict[str, Any]:
        return {
            "from": node_json(self.start),
            "to": node_json(self.end),
            "found": self.found,
            "nodes": [node_json(node) for node in self.nodes],
            "edges": [edge.as_json() for edge in self.edges],
            "omitted": self.omitted,
            "scip": [state._asdict() for state in self.scip],
        }


def path(workspace: Workspace, start: str, end: str, limit: int) -> Way:
    """The most telling of the short ways, along edges in either direction."""
    network = Network(open_index(workspace.vault), workspace.repos, all_members=True)
    first, last = network.find(start), network.find(end)
    edges = _cheapest(network, first, last)
    return Way(
        first, last, edges is not None, *capped(edges or [], limit), network.scip_states([first, last])
    )


class _Front:
    """One half of a search from both ends, which meets far sooner than one that floods the vault."""

    def __init__(self, origin: Node) -> None:
        self.costs: dict[Node, int] = {origin: 0}
        self.came_by: dict[Node, Edge] = {}
        self.waiting: list[tuple[int, str, bool, Node]] = [(0, "", False, origin)]

    def reach(self, node: Node, cost: int, edge: Edge) -> None:
        if cost < self.costs.get(node, cost + 1):
            self.costs[node], self.came_by[node] = cost, edge
            heapq.heappush(self.waiting, (cost, node_id(node), isinstance(node, Card), node))

    def back_from(self, node: Node) -> list[Edge]:
        edges = []
        while edge := self.came_by.get(node):
            edges.append(edge)
            node = edge.other(node)
        return edges


def _cheapest(network: Network, start: Node, end: Node) -> list[Edge] | None:
    ahead, behind = _Front(start), _Front(end)
    best: tuple[int, Node] | None = (0, start) if start == end else None
    while ahead.waiting and behind.waiting:
        if best and best[0] <= ahead.waiting[0][0] + behind.waiting[0][0]:
            break
        front, facing = (ahead, behind) if len(ahead.waiting) <= len(behind.waiting) else (behind, ahead)
        cost, _, _, node = heapq.heappop(front.waiting)
        for edge in network.edges(node) if cost == front.costs[node] else ():
            other = edge.other(node)
            backwards = (edge.source == node) != (front is ahead)
            front.reach(other, cost + _cost(edge, backwards, (start, end)), edge)
            if other in facing.costs:
                total = front.costs[other] + facing.costs[other]
                best = (total, other) if best is None or total < best[0] else best
    return best and [*reversed(ahead.back_from(best[1])), *behind.back_from(best[1])]


def _cost(edge: Edge, backwards: bool, ends: tuple[Node, Node]) -> int:
    if edge.relation == CALLS:  # two functions that both call a third have little to do with each other
        return _WEAK if backwards else _CALL
    # An index note is next to everything, and a retired one is no longer true: both are last resorts.
    passed = (node for node in (edge.source, edge.target) if isinstance(node, Card) and node not in ends)
    detours = sum(card.type == "index" or card.is_retired for card in passed)
    return (
        (_WEAK if edge.relation in (LINKS_TO, CONTAINS) else _FIRM)
        + _DETOUR * detours
        + _BACKWARDS * backwards
    )
