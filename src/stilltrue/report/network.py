"""The graph of `export`, with each note's standing, in rows that stay small at 10,000 notes."""

from typing import Any

from stilltrue.index.notes import Card
from stilltrue.notegraph.network import Node
from stilltrue.notegraph.queries.export import export
from stilltrue.overview.standing import Standing
from stilltrue.progress import Progress
from stilltrue.workspace import Workspace


def network_of(workspace: Workspace, standings: list[Standing], progress: Progress) -> dict[str, Any]:
    # The mentions of records would take most of the time, and bury those of living notes.
    graph = export(workspace, progress, unread={each.note.path for each in standings if each.is_record})
    by_path = {each.note.path: each for each in standings}
    notes = [node for node in graph.nodes if isinstance(node, Card) and node.path in by_path]
    code = [node for node in graph.nodes if not isinstance(node, Card)]
    nodes: list[Node] = [*notes, *code]
    numbers = {node: number for number, node in enumerate(nodes)}
    edges: dict[str, list[int]] = {}
    # A note may mention the same code many times.
    for source, relation, target in dict.fromkeys(edge[:3] for edge in graph.edges):
        if source in numbers and target in numbers and source != target:
            edges.setdefault(relation, []).extend((numbers[source], numbers[target]))
    return {
        "notes": [_row(card, by_path[card.path]) for card in notes],
        "code": [(node.repo, node.path, node.symbol) for node in code],
        "edges": edges,  # by relation: source, target, source, target…, as places among the notes and code
    }


def _row(card: Card, standing: Standing) -> tuple[str, ...]:
    title = "" if card.title == standing.note.name else card.title
    return card.path, title, standing.project, standing.state, card.type, card.status
