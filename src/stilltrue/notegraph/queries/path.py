"""The way from one note or symbol to another."""

import heapq
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from stilltrue.codebase.edges.graph import CONTAINS, IMPORTS
from stilltrue.codebase.relations import CALLS, IMPLEMENTS, Code, ScipState
from stilltrue.codebase.roles import has_test_cases
from stilltrue.config import repo_key
from stilltrue.index.capping import capped
from stilltrue.index.notes import Card, open_index
from stilltrue.index.parts import LINKS_TO
from stilltrue.notegraph.mentions import Mentions
from stilltrue.notegraph.network import Connection, Network, Node, node_id, node_json
from stilltrue.progress import Progress, no_progress
from stilltrue.workspace import Workspace

# A step costs more where it says less. Two firm steps still cost more than one weak one.
_CALL, _FIRM, _WEAK, _BACKWARDS, _DETOUR = 5, 10, 15, 1, 20
_LEAST_BY_A_RECORD = _FIRM + _WEAK + _DETOUR  # to reach it, and to leave it by one of its mentions
_LEAST_BY_A_TEST = _FIRM + _BACKWARDS + _CALL  # to its stand-in for a declaration, and on by a call
_LEAST_BY_A_NOTE = 2 * _WEAK + _BACKWARDS  # from code that it mentions to other such code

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

    edges = None
    if isinstance(first, Code) and isinstance(last, Code):
        edges = _cheapest(calls, first, last) or (_cheapest(calls, last, first) or [])[::-1]
    if not edges:
        edges = _Search(network, ends, repos, progress).cheapest()
    return Way(first, last, edges is not None, *capped(edges or [], limit), network.scip_states(ends))


def _ends(network: Network, start: str, end: str) -> tuple[Node, Node]:
    """A note is found first, as it may settle what the other name means."""
    index = network.index
    if index.vault.notes_named(end, index.titled) and not index.vault.notes_named(start, index.titled):
        last = network.find(end)
        return network.find(start, last), last
    first = network.find(start)
    return first, network.find(end, first)


class _Search:
    """Looks among the edges that are at hand, and fetches dearer ones only where they may better the way.

    Those are the mentions of notes that it has not read, and the edges of test cases that it has not parsed.
    """

    def __init__(
        self, network: Network, ends: tuple[Node, Node], repos: set[str], progress: Progress
    ) -> None:
        self._network, self._ends, self._repos, self._progress = network, ends, sorted(repos), progress
        self._living = Mentions(network.codes, progress, records=False)
        self._unread = {card.path for card in network.index.cards() if card not in ends}
        self._called: set[Code] = set()  # the code whose edges to test cases are needed
        self._to_code = [*map(self._least_to_code, ends)]
        network.keep_to(repos)

    def cheapest(self) -> list[Connection] | None:
        network, ends = self._network, self._ends
        network.learn(each for end in ends if isinstance(end, Code) for each in self._living.to(end))
        self._parse_tests()
        while True:
            edges = _cheapest(self._steps, *ends, _LEAST_BY_A_RECORD)
            if not self._fetch_below(_LEAST_BY_A_RECORD + 1 if edges is None else self._total(edges)):
                break
        if edges is not None:
            return edges
        self._read_all(Mentions(network.codes, self._progress))
        for repo in self._repos:
            network.keep_at(repo, None)
        return _cheapest(self._steps, *ends)

    def _steps(self, node: Node, is_ahead: bool) -> Iterator[tuple[Connection, int]]:
        for edge in self._network.edges(node):
            yield edge, _cost(edge, (edge.source == node) != is_ahead, self._ends)

    def _total(self, edges: list[Connection]) -> int:
        node, total = self._ends[0], 0
        for edge in edges:
            node, total = edge.other(node), total + _cost(edge, edge.source != node, self._ends)
        return total

    def _least_to_code(self, end: Node) -> int:
        if isinstance(end, Code):
            return 0
        return _FIRM if self._network.index.anchors_of(end.path) else _WEAK

    def _fetch_below(self, best: int) -> bool:
        """Add what a cheaper way may need. False if there is nothing to add.

        Such a way leaves the known edges near one end, and must still get from some code to the other.
        """
        radii = [best - _WEAK - least for least in reversed(self._to_code)]
        near = [_around(self._steps, self._ends[at], at == 0, radii[at]) for at in (0, 1)]
        due = self._unread.intersection(node.path for side in near for node in side if isinstance(node, Card))
        if self._unread and (sum(self._to_code) + _LEAST_BY_A_NOTE < best or _has_folder_between(near, best)):
            due = self._unread
            self._read_all(self._living)
        elif due:
            self._unread -= due
            self._network.learn(self._living.of(sorted(due)))
        # A test case has an edge at code near each end, so one end is enough. That nearer to code has less.
        at = int(self._to_code[1] <= self._to_code[0])
        radius = best - _LEAST_BY_A_TEST - self._to_code[1 - at]
        self._called |= {node for node, cost in near[at].items() if isinstance(node, Code) and cost < radius}
        return self._parse_tests() or bool(due)

    def _read_all(self, mentions: Mentions) -> None:
        self._unread = set()
        self._network.learn(each for repo in self._repos for each in mentions.to(Code(repo, ".")))

    def _parse_tests(self) -> bool:
        """Those that notes name, and those that may call the code at hand. False if none is new."""
        network, is_new = self._network, False
        for repo in self._repos:
            anchored = (
                Code(repo, path) for key, path in network.codes.anchored_paths() if key == repo_key(repo)
            )
            named = (*anchored, *network.mentioned_files(), *self._ends)
            tests = {code for code in named if isinstance(code, Code) and has_test_cases(code.path)}
            is_new |= network.keep_at(repo, [code for code in tests | self._called if code.repo == repo])
        return is_new


def _has_folder_between(near: list[dict[Node, int]], best: int) -> bool:
    """Whether a folder near one end holds code near the other. They are joined if any note names that."""
    first, last = ([(node, cost) for node, cost in side.items() if isinstance(node, Code)] for side in near)
    return any(
        cost + _WEAK + rest < best and folder.path != code.path and folder.contains(code)
        for ours, theirs in ((first, last), (last, first))
        for folder, cost in ours
        if not folder.symbol
        for code, rest in theirs
    )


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


def _around(steps: _Steps, origin: Node, is_ahead: bool, radius: int) -> dict[Node, int]:
    """What each node costs that costs less than the radius."""
    front = _Front(origin)
    while front.waiting and front.waiting[0][0] + _CALL < radius:
        cost, _, _, node = heapq.heappop(front.waiting)
        for edge, price in steps(node, is_ahead) if cost == front.costs[node] else ():
            front.reach(edge.other(node), cost + price, edge)
    return {node: cost for node, cost in front.costs.items() if cost < radius}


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
