"""The one shape of every answer: a few facts, and lists of rows that are capped."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from stilltrue.callgraph.graph import CallGraph
from stilltrue.codebase.edges.graph import Node, UnresolvedCall
from stilltrue.index.capping import MOST_DETAILS, capped

Row = dict[str, Any]


class Answer(NamedTuple):
    facts: Row
    lists: dict[str, list[Row]]  # the main one first

    def as_json(self, limit: int) -> Row:
        document = dict(self.facts)
        for at, (key, rows) in enumerate(self.lists.items()):
            document[key], document[f"omitted_{key}" if at else "omitted"] = capped(rows, limit)
        return document


def row(call_graph: CallGraph, node: Node, **more: object) -> Row:
    """A node as `code export` has it, with its full name."""
    place = {"path": node.path, "symbol": node.symbol, "line": node.line or None}
    return {"id": call_graph.id(node), "kind": node.kind, "name": node.name, **place, **more}


def unresolved_rows(call_graph: CallGraph, calls: Iterable[UnresolvedCall]) -> list[Row]:
    ordered = sorted(calls, key=lambda call: (call_graph.is_test(call.caller), call.caller.path, call.line))
    return [
        row(call_graph, caller, called=name, call_line=line, text=call_graph.text_at(caller.path, line))
        for caller, name, line in ordered
    ]


def answer(
    call_graph: CallGraph, subject: Node | None, lists: dict[str, list[Row]], **facts: object
) -> Answer:
    """Each says what the graph does not know."""
    graph = call_graph.source.graph
    about = {"repo": call_graph.repo.name, "node": subject and row(call_graph, subject), **facts}
    unknown = {
        "unresolved": graph.unresolved_count,
        "skipped": [{"path": path, "reason": why} for path, why in graph.skipped.items()][:MOST_DETAILS],
        "scip": [state._asdict() for state in call_graph.source.states([subject.path] if subject else [])],
    }
    return Answer(about | unknown, lists)
