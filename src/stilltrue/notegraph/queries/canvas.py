"""A neighbourhood as a JSON Canvas: columns that spread from the centre to both sides."""

from collections import defaultdict
from typing import Any

from stilltrue.cache import digest
from stilltrue.index.notes import Card
from stilltrue.index.parts import LINKS_TO
from stilltrue.notegraph.network import Connection, Node, node_id
from stilltrue.notegraph.queries.show import Neighbourhood

_WIDTH, _NOTE_HEIGHT, _CODE_HEIGHT = 400, 260, 120
_COLUMN_GAP, _ROW_GAP = 440, 40
_RED, _CYAN, _GREY = "1", "5", "#8a8a8a"


def canvas(neighbourhood: Neighbourhood) -> dict[str, Any]:
    places = _places(neighbourhood)
    nodes = [_node(node, x, y) for node, (x, y) in places.items()]
    if neighbourhood.omitted:
        bottom = max(node["y"] + node["height"] for node in nodes)
        text = f"{neighbourhood.omitted:,} more ties are left out. Export again with a higher `--limit`."
        box = {"x": 0, "y": bottom + _ROW_GAP, "width": _WIDTH, "height": _CODE_HEIGHT}
        nodes.append({"id": "omitted", "type": "text", "text": text, **box})
    # Two arrows between the same cards would lie on each other, labels and all.
    between: dict[tuple[Node, Node], list[Connection]] = defaultdict(list)
    for edge, _, _ in neighbourhood.ties:
        ends = (edge.target, edge.source)
        between[ends if ends in between else (edge.source, edge.target)].append(edge)
    return {"nodes": nodes, "edges": [_arrow(edges, places) for edges in between.values()]}


def _places(neighbourhood: Neighbourhood) -> dict[Node, tuple[int, int]]:
    """Each node lies one column further out than the one it was reached from, and in that one's order."""
    column_of = {neighbourhood.centre: 0}
    sides = _sides(neighbourhood)
    children: dict[Node, list[Node]] = defaultdict(list)
    for edge, near, _ in neighbourhood.ties:
        if (far := edge.other(near)) not in column_of:
            column_of[far] = column_of[near] + sides[far]
            children[near].append(far)
    columns: dict[int, list[Node]] = defaultdict(list)
    ordered = [neighbourhood.centre]
    for node in ordered:
        columns[column_of[node]].append(node)
        ordered += children[node]
    places = {}
    for column, nodes in columns.items():
        y = -(sum(_height(node) + _ROW_GAP for node in nodes) - _ROW_GAP) // 2
        for node in nodes:
            places[node] = column * (_WIDTH + _COLUMN_GAP), y
            y += _height(node) + _ROW_GAP
    return places


def _sides(neighbourhood: Neighbourhood) -> dict[Node, int]:
    """Nodes that are tied to each other share a side, so that no arrow runs across the centre.

    That is the left, -1, where most of their ties with the centre point at it.
    """
    pull: dict[Node, int] = defaultdict(int)
    neighbours: dict[Node, list[Node]] = defaultdict(list)
    for edge, near, _ in neighbourhood.ties:
        if near == neighbourhood.centre:
            pull[edge.other(near)] += 1 if edge.source == near else -1
        else:
            neighbours[edge.source].append(edge.target)
            neighbours[edge.target].append(edge.source)
    sides: dict[Node, int] = {}
    for first in pull:
        if first not in sides:
            group, waiting = {first}, [first]
            for node in waiting:
                waiting += set(neighbours[node]) - group
                group.update(neighbours[node])
            sides |= dict.fromkeys(group, -1 if sum(pull.get(node, 0) for node in group) < 0 else 1)
    return sides


def _height(node: Node) -> int:
    return _NOTE_HEIGHT if isinstance(node, Card) else _CODE_HEIGHT


def _id(*nodes: Node) -> str:
    return digest(*map(node_id, nodes), digits=16)


def _node(node: Node, x: int, y: int) -> dict[str, Any]:
    if isinstance(node, Card):
        colour = _RED if node.status == "stale" else _GREY if node.is_retired else None
        content = {"type": "file", "file": node.path} | ({"color": colour} if colour else {})
    else:
        lines = filter(None, (node.symbol, f"{node.repo}:{node.path}"))
        text = "\n".join("`" + " ".join(line.replace("`", "'").split()) + "`" for line in lines)
        content = {"type": "text", "text": text, "color": _CYAN}
    return {"id": _id(node), **content, "x": x, "y": y, "width": _WIDTH, "height": _height(node)}


def _arrow(edges: list[Connection], places: dict[Node, tuple[int, int]]) -> dict[str, Any]:
    source, target = edges[0].source, edges[0].target
    start, end = places[source][0], places[target][0]
    outer = "left" if start < 0 else "right"
    sides = (outer, outer) if start == end else ("right", "left") if start < end else ("left", "right")
    # Plain links are the most, and their labels would bury the others.
    label = ", ".join(dict.fromkeys(edge.relation for edge in edges if edge.relation != LINKS_TO))
    return {
        "id": _id(source, target),
        "fromNode": _id(source),
        "fromSide": sides[0],
        "toNode": _id(target),
        "toSide": sides[1],
        **({"label": label} if label else {}),
    } | ({"fromEnd": "arrow"} if any(edge.source != source for edge in edges) else {})
