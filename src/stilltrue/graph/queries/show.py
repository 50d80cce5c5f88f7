"""A note or a symbol with all that it is tied to."""

from typing import Any, NamedTuple

from stilltrue.codebase.relations import Code, ScipState
from stilltrue.graph.network import ANCHORS, CONTAINS, Edge, Network, Node, node_json
from stilltrue.index.capping import capped
from stilltrue.index.notes import open_index
from stilltrue.workspace import Workspace


class Tie(NamedTuple):
    edge: Edge
    near: Node  # the end from which it was reached
    depth: int


class Neighbourhood(NamedTuple):
    centre: Node
    ties: tuple[Tie, ...]  # nearest first
    omitted: int
    scip: tuple[ScipState, ...]

    @property
    def depths(self) -> dict[Node, int]:
        depths = {self.centre: 0}
        for edge, near, depth in self.ties:
            depths.setdefault(edge.other(near), depth)
        return depths

    def as_json(self) -> dict[str, Any]:
        return {
            "node": node_json(self.centre),
            "nodes": [{**node_json(node), "depth": depth} for node, depth in self.depths.items() if depth],
            "edges": [tie.edge.as_json() for tie in self.ties],
            "omitted": self.omitted,
            "scip": [state._asdict() for state in self.scip],
        }


def show(workspace: Workspace, name: str, depth: int, limit: int) -> Neighbourhood:
    """Every edge within `depth` steps, either way. `limit` counts edges."""
    network = Network(open_index(workspace.vault), workspace.repos)
    centre = network.find(name)
    ties: dict[Edge, Tie] = {}
    depths = {centre: 0}
    waiting = [centre]
    for node in waiting:
        for edge in network.edges(node) if depths[node] < depth else ():
            ties.setdefault(edge, Tie(edge, node, depths[node] + 1))
            other = edge.other(node)
            if other not in depths:
                depths[other] = depths[node] + 1
                waiting.append(other)
            if node == centre and edge.relation == CONTAINS and isinstance(other, Code):
                # A note on a type is about its methods too, so it is shown at any depth.
                for found in network.codes.anchorings(other):
                    anchoring = Edge(found.note, ANCHORS, other)
                    ties.setdefault(anchoring, Tie(anchoring, other, 2))
    return Neighbourhood(centre, *capped(list(ties.values()), limit), network.scip_states([centre]))
