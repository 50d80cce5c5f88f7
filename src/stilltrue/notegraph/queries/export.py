"""The graph for other programs: node-link JSON, as NetworkX reads it."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from stilltrue.codebase.edges.graph import CONTAINS, IMPORTS
from stilltrue.codebase.edges.loading import graph_among
from stilltrue.codebase.relations import Code
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.index.notes import open_index
from stilltrue.notegraph.network import Connection, Network, Node, node_id, node_json
from stilltrue.paths import folders_of
from stilltrue.progress import Progress, no_progress
from stilltrue.workspace import Workspace


class Export(NamedTuple):
    nodes: tuple[Node, ...]
    edges: tuple[Connection, ...]
    omitted: int = 0

    @classmethod
    def of(cls, nodes: Iterable[Node], edges: Iterable[Connection], omitted: int = 0) -> "Export":
        ordered = sorted(edges, key=lambda edge: (node_id(edge.source), node_id(edge.target), _key(edge)))
        return cls(tuple(sorted(nodes, key=node_id)), tuple(ordered), omitted)

    def as_json(self) -> dict[str, Any]:
        return {
            "directed": True,
            "multigraph": True,
            "graph": {"omitted": self.omitted},
            "nodes": [node_json(node) for node in self.nodes],
            "edges": [{**edge.as_json(), "key": _key(edge)} for edge in self.edges],
        }


def _key(edge: Connection) -> str:
    """It tells apart the edges between two nodes."""
    return f"{edge.relation}:{edge.mention.line}" if edge.mention else edge.relation


def export(
    workspace: Workspace, progress: Progress = no_progress, audited: Container[str] | None = None
) -> Export:
    """Every note, and all code that one anchors or mentions. It is for programs, so it has no cap.

    Given the paths of the notes that were just `audited`, all others come without their mentions.
    """
    network = Network(open_index(workspace.vault), workspace.repos, progress=progress)
    cards = network.index.cards()
    network.read((card for card in cards if audited is None or card.path in audited), audited is not None)
    edges = {edge for card in cards for edge in network.outgoing(card)}
    code = {edge.target for edge in edges if isinstance(edge.target, Code)}
    for repo in progress(sorted({node.repo for node in code}), "Reading code"):
        own = {node for node in code if node.repo == repo}
        edges |= {*_containing(own), *_parsed(workspace.repos, repo, own)}
    return Export.of([*cards, *code], edges)


def _containing(code: set[Code]) -> Iterator[Connection]:
    at: dict[tuple[str, tuple[str, ...]], list[Code]] = {}
    for node in code:
        at.setdefault((node.path, node.parts), []).append(node)
    for node in code:
        owners = [(node.path, node.parts[:length]) for length in range(len(node.parts))]
        owners += ((folder, ()) for folder in {".", *folders_of([node.path])})
        around = (other for owner in owners for other in at.get(owner, ()))
        yield from (Connection(other, CONTAINS, node) for other in around if other.contains(node))


def _parsed(repos: Repos, name: str, code: set[Code]) -> Iterator[Connection]:
    """Of the judged commit, and without a SCIP index: every machine has the same."""
    repo = repos.get(name) if len(code) > 1 else None
    with suppress(TextError, GitError):
        for source, target, relation, _ in graph_among(repo.judged, code).edges() if repo else ():
            start, end = (
                source.code(name),
                Code(name, target.path) if relation == IMPORTS else target.code(name),
            )
            if relation != CONTAINS and start != end and start in code and end in code:
                yield Connection(start, relation, end)
