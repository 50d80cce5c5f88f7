"""Who calls a piece of code, what it calls, and all that a change to it reaches."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from stilltrue.callgraph.answer import Answer, Row, answer, row, unresolved_rows
from stilltrue.callgraph.graph import CallGraph, is_product
from stilltrue.codebase.edge_sources import CALLABLE
from stilltrue.codebase.edges.graph import EXTENDS, IMPORTS, Edge, Node
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.relations import CALLS, IMPLEMENTS, REFERENCES


class Hop(NamedTuple):
    node: Node
    via: Node  # from which it was reached
    edge: Edge
    depth: int


_Steps = Callable[[Node, Hop | None], Iterator[tuple[Node, Edge]]]


def _walk(starts: list[Node], steps: _Steps, depth: int) -> list[Hop]:
    """Each node once, by its shortest way. A depth of 0 is any. Only direct recursion leads back."""
    reached: dict[Node, Hop | None] = dict.fromkeys(starts)
    waiting, found = list(starts), []
    for node in waiting:
        last = reached[node]
        distance = last.depth + 1 if last else 1
        for other, edge in steps(node, last) if not depth or distance <= depth else ():
            if other not in reached:
                reached[other] = step = Hop(other, node, edge, distance)
                waiting.append(other)
                found.append(step)
            elif other == node == starts[0]:
                found.append(Hop(other, node, edge, distance))
    return found


def _calling(call_graph: CallGraph, node: Node) -> Iterator[tuple[Node, Edge]]:
    for target in (node, *call_graph.declarations(node)):
        yield from ((edge.source, edge) for edge in call_graph.source.edges_to(target, CALLS, REFERENCES))


def _rows(call_graph: CallGraph, steps: list[Hop], with_text: bool = True) -> list[Row]:
    def order(step: Hop) -> tuple[object, ...]:
        is_aside = call_graph.is_test(step.edge.source), not is_product(step.edge.source.path)
        return step.depth, is_aside, step.edge.source.path, step.edge.line

    return [
        row(
            call_graph,
            node,
            relation=edge.relation,
            via=call_graph.id(via),
            through=call_graph.id(edge.target) if edge.target not in (node, via) else None,
            depth=depth,
            call_line=edge.line or None,
            test=call_graph.is_test(node),
            **({"text": call_graph.text_at(edge.source.path, edge.line)} if with_text else {}),
        )
        for node, via, edge, depth in sorted(steps, key=order)
    ]


def _maybe_calling(call_graph: CallGraph, nodes: list[Node]) -> list[Row]:
    """The unresolved calls, in the same language, of something with one of their names."""
    names = {(node.name, language_of(node.path)) for node in nodes if node.kind in (*CALLABLE, "type")}
    calls = call_graph.source.graph.unresolved()
    return unresolved_rows(
        call_graph, (each for each in calls if (each.name, language_of(each.caller.path)) in names)
    )


def _subjects(call_graph: CallGraph, node: Node) -> list[Node]:
    return [node] if node.kind in CALLABLE else call_graph.with_members(node)


def callers(call_graph: CallGraph, node: Node, depth: int = 1) -> Answer:
    """Of a type or a file, those outside it that call what it holds."""
    starts = _subjects(call_graph, node)
    lists = {
        "callers": _rows(call_graph, _walk(starts, lambda each, _: _calling(call_graph, each), depth)),
        "implementations": [
            row(call_graph, edge.source) for edge in call_graph.source.edges_to(node, IMPLEMENTS, EXTENDS)
        ],
        "unresolved_calls": _maybe_calling(call_graph, [node]),
    }
    return answer(call_graph, node, lists)


def callees(call_graph: CallGraph, node: Node, depth: int = 1) -> Answer:
    def called(caller: Node, _: Hop | None) -> Iterator[tuple[Node, Edge]]:
        return ((edge.target, edge) for edge in call_graph.source.edges_from(caller, CALLS, REFERENCES))

    starts = call_graph.with_members(node)
    steps = _walk(starts, called, depth)
    counts = {
        call_graph.id(each.node): len(call_graph.source.edges_to(each.node, IMPLEMENTS)) for each in steps
    }
    own = set(starts)
    lists = {
        "callees": [each | {"implementations": counts[each["id"]]} for each in _rows(call_graph, steps)],
        "implementations": [
            row(call_graph, edge.source) for edge in call_graph.source.edges_to(node, IMPLEMENTS)
        ],
        "unresolved_calls": unresolved_rows(
            call_graph, (call for call in call_graph.source.graph.unresolved() if call.caller in own)
        ),
    }
    return answer(call_graph, node, lists)


def reach(call_graph: CallGraph, node: Node, depth: int = 0) -> list[Hop]:
    """Callers at any distance. What derives from the code itself counts too, but not from a mere caller."""

    def dependents(each: Node, last: Hop | None) -> Iterator[tuple[Node, Edge]]:
        yield from _calling(call_graph, each)
        if last is None or last.edge.relation != CALLS:
            derived = call_graph.source.edges_to(each, IMPLEMENTS, EXTENDS)
            yield from ((edge.source, edge) for edge in derived)

    starts = _subjects(call_graph, node)
    steps = _walk(starts, dependents, depth)
    # A type or a constant is used without being called, and only an import shows where.
    files = {node.path, *(step.node.path for step in steps if step.depth == 1)}
    for edge in (edge for start in starts for edge in call_graph.source.edges_to(start, IMPORTS)):
        if edge.source.path not in files:
            files.add(edge.source.path)
            steps = [step for step in steps if step.node != edge.source]
            steps.append(Hop(edge.source, edge.target, edge, 1))
    return [step for step in steps if step.node != node]


def impact(call_graph: CallGraph, node: Node, steps: list[Hop], notes: list[Row]) -> Answer:
    rows = _rows(call_graph, steps, with_text=False)
    lists = {
        "dependents": [each for each in rows if not each["test"]],
        "tests": [each for each in rows if each["test"]],
        "notes": notes,
        "unresolved_calls": _maybe_calling(call_graph, [node]),
    }
    return answer(call_graph, node, lists)
