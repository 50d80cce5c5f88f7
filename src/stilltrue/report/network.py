"""The graph of `export`, with each note's standing, in rows that stay small at 10,000 notes."""

from collections.abc import Iterable
from typing import Any

from stilltrue.index.notes import Card, open_index
from stilltrue.masking import masked
from stilltrue.notegraph.code import CodeMap
from stilltrue.notegraph.network import Connection, Node
from stilltrue.notegraph.queries.export import export
from stilltrue.overview.standing import Standing
from stilltrue.progress import Progress
from stilltrue.prose.doubt import GONE, MOVED, PATH_GONE, PATH_MOVED, RENAMED
from stilltrue.verdicts.findings import SYMBOL_MISSING
from stilltrue.workspace import Workspace

# By the kind of a doubt or the verdict on an anchor. `renamed` is both.
_FATES = {
    GONE: GONE,
    PATH_GONE: GONE,
    SYMBOL_MISSING: GONE,
    RENAMED: RENAMED,
    PATH_MOVED: RENAMED,
    MOVED: RENAMED,
}


def network_of(workspace: Workspace, standings: list[Standing], progress: Progress) -> dict[str, Any]:
    # The mentions of records would take most of the time, and bury those of living notes.
    graph = export(workspace, progress, audited={each.note.path for each in standings if not each.is_record})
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
    fates = _fates(workspace, by_path, graph.edges)
    return {
        "notes": [_row(card, by_path[card.path]) for card in notes],
        "code": [(node.repo, node.path, node.symbol, fates.get(node, "")) for node in code],
        "edges": edges,  # by relation: source, target, source, target…, as places among the notes and code
    }


def _fates(
    workspace: Workspace, standings: dict[str, Standing], edges: Iterable[Connection]
) -> dict[Node, str]:
    """Find the code that is gone or renamed, by the anchors that fail and the firm doubts that stand."""
    fates: dict[Node, str] = {}
    for source, _, code, mention in edges:
        if mention and isinstance(source, Card) and source.path in standings:
            for doubt in standings[source.path].doubts:
                if doubt.kind in _FATES and (doubt.line, doubt.text) == (mention.line, mention.text):
                    fates[code] = _FATES[doubt.kind]
    codes = CodeMap(open_index(workspace.vault), workspace.repos)
    for standing in standings.values():
        for anchor, finding in standing.judged.pairs if standing.judged else ():
            if finding.verdict in _FATES:
                meant = (
                    code for code, each in codes.anchored(anchor.repo, anchor.path) if each.anchor == anchor
                )
                fates |= dict.fromkeys(meant, _FATES[finding.verdict])
    return fates


def _row(card: Card, standing: Standing) -> tuple[str, ...]:
    title = "" if card.title == standing.note.name else masked(card.title)
    return card.path, title, standing.project, standing.state, card.type, card.status
