"""Which files use which, and the order that this gives them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from stilltrue.callgraph.answer import Answer, Row, answer, row
from stilltrue.callgraph.graph import CallGraph, is_product
from stilltrue.codebase.edges.graph import EXTENDS, IMPORTS, Edge, Node
from stilltrue.codebase.relations import CALLS, IMPLEMENTS, REFERENCES
from stilltrue.codebase.roles import is_test_file
from stilltrue.errors import StilltrueError

Weights = Mapping[tuple[str, str], int]  # how many edges lead from one file or folder to another
_MOST_NAMED = 5


def product_files(call_graph: CallGraph, folder: str = ".") -> list[str]:
    """All its source files, where it holds nothing but tests or examples."""
    below = [path for path in call_graph.source.files if folder == "." or path.startswith(f"{folder}/")]
    if not below and folder != ".":
        raise StilltrueError(f"{folder} is no folder with source files. Name another, or none.")
    return list(filter(is_product, below)) or below


def uses_among(call_graph: CallGraph, files: Iterable[str]) -> Iterator[Edge]:
    """The edges between them, less those of the tests that they hold."""
    paths = set(files)
    for edge in call_graph.source.graph.edges(CALLS, IMPORTS, IMPLEMENTS, EXTENDS, REFERENCES):
        path = edge.source.path
        is_among = path in paths and edge.target.path in paths
        if is_among and (not call_graph.is_for_tests(edge) or is_test_file(path)):
            yield edge


def weights_of(edges: Iterable[Edge]) -> Weights:
    pairs = ((edge.source.path, edge.target.path) for edge in edges)
    return Counter(pair for pair in pairs if pair[0] != pair[1])


def levels(units: Iterable[str], weights: Weights) -> tuple[dict[str, int], list[tuple[str, str]]]:
    """Each lies one above the highest that it uses. Also the uses left out to break cycles: the lightest."""
    bits = {unit: 1 << at for at, unit in enumerate(units)}
    below, used, against = dict(bits), defaultdict(list), []
    for user, other in sorted(weights, key=lambda pair: (-weights[pair], pair)):
        if below[other] & bits[user]:
            against.append((user, other))
            continue
        used[user].append(other)
        if not below[user] & bits[other]:
            below |= {unit: mask | below[other] for unit, mask in below.items() if mask & bits[user]}
    level: dict[str, int] = {}
    for unit in sorted(below, key=lambda unit: below[unit].bit_count()):
        level[unit] = max((level[other] + 1 for other in used[unit]), default=0)
    return level, against


def _units(files: list[str], folder: str) -> dict[str, str]:
    """Each file's part: a child of the folder, where one that holds most of the files is opened in turn."""
    units, depth = dict.fromkeys(files, folder), 0 if folder == "." else folder.count("/") + 1
    while files:
        depth += 1
        units |= {path: "/".join(path.split("/")[:depth]) for path in files}
        [(largest, count)] = Counter(units[path] for path in files).most_common(1)
        is_opened = count > 0.6 * len(units)
        files = [path for path in files if units[path] == largest != path] if is_opened else []
    return units


def layers(call_graph: CallGraph, folder: str = ".") -> Answer:
    """From the top, which nothing uses, down to what uses nothing."""
    units = _units(product_files(call_graph, folder), folder)
    weights, samples = Counter[tuple[str, str]](), dict[tuple[str, str], Edge]()
    for edge in uses_among(call_graph, units):
        if (pair := (units[edge.source.path], units[edge.target.path]))[0] != pair[1]:
            weights[pair] += 1
            samples[pair] = edge if edge.line or pair not in samples else samples[pair]
    sizes = Counter(units.values())
    level, against = levels(sizes, weights)
    used = defaultdict[str, list[str]](list)
    for (user, other), _ in weights.most_common():
        used[user] += [other] if level[other] < level[user] else []
    tied = {unit for pair in weights for unit in pair}
    parts = [
        {"layer": level[unit], "path": unit, "files": sizes[unit], "uses": used[unit]}
        for unit in sorted(sizes, key=lambda unit: (-level[unit], unit not in tied, -sizes[unit], unit))
    ]
    cycles = [
        {
            "source": pair[0],
            "target": pair[1],
            "edges": weights[pair],
            "example": row(call_graph, samples[pair].source, target=call_graph.id(samples[pair].target)),
        }
        for pair in against
    ]
    return answer(call_graph, None, {"layers": parts, "cycles": cycles})


def neighbors(call_graph: CallGraph, node: Node, notes: list[Row]) -> Answer:
    """The files that this one uses and that use it, the most closely tied first."""
    own = call_graph.with_members(node)
    outgoing = [(edge.target.path, edge) for each in own for edge in call_graph.source.edges_from(each)]
    incoming = [(edge.source.path, edge) for each in own for edge in call_graph.source.edges_to(each)]
    lists = {"uses": _by_file(call_graph, node, outgoing), "used_by": _by_file(call_graph, node, incoming)}
    return answer(call_graph, node, lists | {"notes": notes})


def _by_file(call_graph: CallGraph, node: Node, edges: list[tuple[str, Edge]]) -> list[Row]:
    groups = defaultdict(list)
    for path, edge in edges:
        if path != node.path:
            groups[path].append(edge)
    rows = []
    for path, found in groups.items():
        names = Counter(edge.target.symbol for edge in found if edge.target.symbol)
        relations = dict(Counter(edge.relation for edge in found).most_common())
        symbols = [name for name, _ in names.most_common(_MOST_NAMED)]
        rows.append(
            row(
                call_graph,
                call_graph.file(path),
                relations=relations,
                symbols=symbols,
                test=is_test_file(path),
            )
        )
    return sorted(rows, key=lambda each: (each["test"], -sum(each["relations"].values()), each["path"]))
