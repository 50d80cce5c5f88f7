"""The graph for other programs: node-link JSON, as NetworkX reads it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from stilltrue.codebase.relations import Code
from stilltrue.graph.network import Edge, Network, Node, node_id, node_json
from stilltrue.index.notes import open_index
from stilltrue.workspace import Workspace


class Export(NamedTuple):
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    omitted: int = 0

    @classmethod
    def of(cls, nodes: Iterable[Node], edges: Iterable[Edge], omitted: int = 0) -> "Export":
        ordered = sorted(edges, key=lambda edge: (node_id(edge.source), node_id(edge.target), edge.relation))
        return cls(tuple(sorted(nodes, key=node_id)), tuple(ordered), omitted)

    def as_json(self) -> dict[str, Any]:
        return {
            "directed": True,
            "multigraph": True,
            "graph": {"omitted": self.omitted},
            "nodes": [node_json(node) for node in self.nodes],
            "edges": [{**edge.as_json(), "key": edge.relation} for edge in self.edges],
        }


def export(workspace: Workspace) -> Export:
    """Every note and all anchored code. It is for programs, so it has no cap."""
    network = Network(open_index(workspace.vault), workspace.repos)
    cards = network.index.cards()
    edges = {edge for card in cards for edge in network.outgoing(card)}
    code = {edge.target for edge in edges if isinstance(edge.target, Code)}
    edges |= {edge for node in code for edge in network.containing(node)}
    return Export.of([*cards, *code], edges)
