"""The way from one note or symbol to another."""

import heapq
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from stilltrue.codebase.edges.graph import CONTAINS, IMPORTS
from stilltrue.codebase.relations import CALLS, IMPLEMENTS, Code, ScipState
from stilltrue.index.capping import capped
from stilltrue.index.notes import Card, open_index
from stilltrue.index.parts import LINKS_TO
from stilltrue.notegraph.network import Connection, Network, Node, node_id, node_json
from stilltrue.progress import Progress, no_progress
from stilltrue.workspace import Workspace

# A step costs more where it says less. Two firm steps still cost more than one weak one.
_CALL, _FIRM, _WEAK, _BACKWARDS, _DETOUR = 5, 10, 15, 1, 20
_LEAST_BY_A_RECORD = _FIRM + _WEAK + _DETOUR  # to reach it, and to leave it by one of its mentions

# The edges at a node, each with its cost. The flag is true for the half of the search that left the start.
_Steps = Callable[[Node, bool], Iterator[tuple[Connection, int]]]


class Way(NamedTuple):
    start: Node
    end: Node
    found: bool
    edges: tuple[Connection, ...]  # in order from the start, each pointing as it was written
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


def path(workspace: Workspace, start: str, end: str, limit: int, progress: Progress = no_progress) -> Way:
    """A chain of calls if there is one. Else the most telling of the short ways, along edges either way."""
    network = Network(open_index(workspace.vault), workspace.repos, all_members=True, progress=progress)
    first, last = ends = _ends(network, start, end)
    codes = (code for node in ends for code in (network.code_of(node) if isinstance(node, Card) else [node]))
    repos = {code.repo for code in codes}

    def calls(node: Node, is_ahead: bool) -> Iterator[tuple[Connection, int]]:
        """A call that ends at a declaration goes on to what implements it."""
        for edge in sorted(network.between_code(node), key=str):
            if edge.relation == (CALLS if (edge.source == node) == is_ahead else IMPLEMENTS):
                yield edge, _CALL

    def any_edges(node: Node, is_ahead: bool) -> Iterator[tuple[Connection, int]]:
        return ((edge, _cost(edge, (edge.source == node) != is_ahead, ends)) for edge in network.edges(node))

    edges = None
    if isinstance(first, Code) and isinstance(last, Code):
        edges = _cheapest(calls, first, last) or (_cheapest(calls, last, first) or [])[::-1]
    if not edges:
        # The mentions of records take longest to read, and cannot better a short way.
        for records in (True,) if any(map(network.is_record, ends)) else (False, True):
            network.keep_to(repos, records)
            edges = _cheapest(any_edges, first, last, math.inf if records else _LEAST_BY_A_RECORD)
            if edges is not None:
                break
    return Way(first, last, edges is not None, *capped(edges or [], limit), network.scip_states(ends))


def _ends(network: Network, start: str, end: str) -> tuple[Node, Node]:
    """A note is found first, as it may settle what the other name means."""
    index = network.index
    if index.vault.notes_named(end, index.titled) and not index.vault.notes_named(start, index.titled):
        last = network.find(end)
        return network.find(start, last), last
    first = network.find(start)
    return first, network.find(end, first)


class _Front:
    """One half of a search from both ends, which meets far sooner than one that floods the vault."""

    def __init__(self, origin: Node) -> None:
        self.costs: dict[Node, int] = {origin: 0}
        self.came_by: dict[Node, Connection] = {}
        self.waiting: list[tuple[int, str, bool, Node]] = [(0, "", False, origin)]

    def reach(self, node: Node, cost: int, edge: Connection) -> None:
        if cost < self.costs.get(node, cost + 1):
            self.costs[node], self.came_by[node] = cost, edge
            heapq.heappush(self.waiting, (cost, node_id(node), isinstance(node, Card), node))

    def back_from(self, node: Node) -> list[Connection]:
        edges = []
        while edge := self.came_by.get(node):
            edges.append(edge)
            node = edge.other(node)
        return edges


def _cheapest(steps: _Steps, start: Node, end: Node, most: float = math.inf) -> list[Connection] | None:
    ahead, behind = _Front(start), _Front(end)
    best: tuple[int, Node] | None = (0, start) if start == end else None
    while ahead.waiting and behind.waiting:
        least = ahead.waiting[0][0] + behind.waiting[0][0]
        if least > most or (best and best[0] <= least):
            break
        front, facing = (ahead, behind) if len(ahead.waiting) <= len(behind.waiting) else (behind, ahead)
        cost, _, _, node = heapq.heappop(front.waiting)
        for edge, price in steps(node, front is ahead) if cost == front.costs[node] else ():
            other = edge.other(node)
            front.reach(other, cost + price, edge)
            if other in facing.costs:
                total = front.costs[other] + facing.costs[other]
                best = (total, other) if best is None or total < best[0] else best
    if best is None or best[0] > most:
        return None
    return [*reversed(ahead.back_from(best[1])), *behind.back_from(best[1])]


def _cost(edge: Connection, backwards: bool, ends: tuple[Node, Node]) -> int:
    if edge.relation == CALLS:  # two functions that both call a third have little to do with each other
        return _WEAK if backwards else _CALL
    # An index note is next to everything, and a retired one or a record is of the past: all are last resorts.
    is_record = bool(edge.mention and edge.mention.record)
    passed = (node for node in (edge.source, edge.target) if isinstance(node, Card) and node not in ends)
    detours = sum(card.type == "index" or card.is_retired or is_record for card in passed)
    return (
        (_WEAK if edge.mention or edge.relation in (LINKS_TO, CONTAINS, IMPORTS) else _FIRM)
        + _DETOUR * detours
        + _BACKWARDS * backwards
    )
