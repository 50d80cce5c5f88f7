"""A note or a symbol with all that it is tied to."""

from typing import Any, NamedTuple

from stilltrue.codebase.edges.graph import CONTAINS
from stilltrue.codebase.relations import Code, ScipState
from stilltrue.index.capping import capped
from stilltrue.index.notes import open_index
from stilltrue.notegraph.network import Connection, Network, Node, node_json
from stilltrue.progress import Progress, no_progress
from stilltrue.workspace import Workspace


class Tie(NamedTuple):
    edge: Connection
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


def show(
    workspace: Workspace, name: str, depth: int, limit: int, progress: Progress = no_progress
) -> Neighbourhood:
    """Every edge within `depth` steps, either way. `limit` counts edges."""
    network = Network(open_index(workspace.vault), workspace.repos, progress=progress)
    centre = network.find(name)
    if depth == 1 and isinstance(centre, Code):
        network.keep_at(centre.repo, [centre])
    ties: dict[object, Tie] = {}
    seen, front = {centre}, [centre]
    for distance in range(1, depth + 1):
        network.read(front)
        reached = []
        for node, edge in ((near, each) for near in front for each in network.edges(near)):
            ties.setdefault(edge[:3], Tie(edge, node, distance))
            other = edge.other(node)
            if other not in seen:
                seen.add(other)
                reached.append(other)
            if node == centre and edge.relation == CONTAINS and isinstance(other, Code):
                # A note on a type is about its methods too, so it is shown at any depth.
                for about in network.notes_on(other, with_mentions=edge.source == centre):
                    ties.setdefault(about[:3], Tie(about, other, 2))
        front = reached
        if not front:
            break
    return Neighbourhood(centre, *capped(list(ties.values()), limit), network.scip_states([centre]))
