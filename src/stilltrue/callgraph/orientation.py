"""A first look at a repo: what matters most in it, and an order in which to read it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from stilltrue.callgraph.answer import Answer, Row, answer, row
from stilltrue.callgraph.dependencies import Weights, levels, product_files, uses_among, weights_of
from stilltrue.callgraph.graph import CallGraph, is_product
from stilltrue.codebase.edges.graph import CONTAINS, Edge, Node
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.roles import is_test_file
from stilltrue.masking import masked
from stilltrue.patterns import regex

_MOST_NAMED = 4
_MODULE_DOC = regex(r'(?s)\s*(?:#[^\n]*\n\s*)*(?:/\*[*!](.*?)\*/|r?"""(.*?)"""|((?://[!\s][^\n]*\n)+))')
_BOILERPLATE = regex(r"(?i)copyright|licen[sc]e|spdx|eslint|generated")


def _most_used(edges: Iterable[Edge]) -> dict[Node, tuple[int, int]]:
    """By how many other files use each symbol, and then by how many symbols do."""
    users = defaultdict(list)
    for source, target, _, _ in edges:
        if target.symbol and target.kind not in ("module", "variant") and source != target:
            users[target].append(source)
    counts = {
        node: (len({user.path for user in found} - {node.path}), len({*found}))
        for node, found in users.items()
    }
    return dict(sorted(counts.items(), key=lambda pair: pair[1], reverse=True))


def _entry_points(call_graph: CallGraph, weights: Weights) -> list[Row]:
    """Each `main`, and the files that use others and that none uses."""
    nodes = (node for node in call_graph.source.graph.nodes if node.name == "main" and node.symbol)
    mains = [node for node in nodes if node.kind == ("method" if node.path.endswith(".java") else "function")]
    mains = [node for node in mains if not call_graph.is_test(node)]
    used = defaultdict(list)
    for user, other in weights:
        used[user].append(other)
    roots = used.keys() - {other for _, other in weights} - {node.path for node in mains}

    def reached(path: str) -> int:
        seen, waiting = {path}, [path]
        for each in waiting:
            waiting += [other for other in used.get(each, ()) if other not in seen]
            seen.update(used.get(each, ()))
        return len(seen) - 1

    def order(each: Row) -> tuple[object, ...]:
        depth = 0 if each["symbol"] else each["path"].count("/")
        return not is_product(each["path"]), not each["symbol"], depth, -each["reaches"], each["id"]

    rows = [
        row(call_graph, node, reaches=reached(node.path)) for node in (*mains, *map(call_graph.file, roots))
    ]
    return sorted(rows, key=order)


def overview(call_graph: CallGraph, is_described: Callable[[Node], bool] | None) -> Answer:
    """With no vault there is no `is_described`, and nothing is called undescribed."""
    graph, files = call_graph.source.graph, call_graph.source.files
    edges = list(uses_among(call_graph, product_files(call_graph)))
    used = {node: row(call_graph, node, files=n[0], users=n[1]) for node, n in _most_used(edges).items()}
    counts = {
        "files": len(files),
        "test_files": sum(map(is_test_file, files)),
        "languages": Counter(language_of(path) or "sql" for path in files),
        "symbols": Counter(node.kind for node in graph.nodes if node.symbol),
        "edges": Counter({kind: n for kind, n in graph.edge_counts().items() if kind != CONTAINS}),
    }
    lists = {
        "most_used": list(used.values()),
        "entry_points": _entry_points(call_graph, weights_of(edges)),
        "undescribed": [each for node, each in used.items() if is_described and not is_described(node)],
    }
    ordered = {key: dict(n.most_common()) if isinstance(n, Counter) else n for key, n in counts.items()}
    return answer(call_graph, None, lists, counts=ordered)


def tour(call_graph: CallGraph, folder: str, limit: int, notes_on: Callable[[Node], list[Row]]) -> Answer:
    """The `limit` files with the most ties, each after those of them that it uses."""
    files = product_files(call_graph, folder)
    edges = list(uses_among(call_graph, files))
    weights, ties = weights_of(edges), dict.fromkeys(files, 0.0)
    for pair, count in weights.items():
        for path in pair:
            ties[path] += count**0.5  # many neighbours count for more than many edges to one
    # A file that only passes names on is no place to stop.
    ranked = sorted(files, key=lambda path: (len(call_graph.source.files[path]) == 1, -ties[path]))
    stops = dict.fromkeys(ranked[: limit or None])
    among = {pair: count for pair, count in weights.items() if pair[0] in stops and pair[1] in stops}
    level, _ = levels(stops, among)
    symbols, used = defaultdict(list), defaultdict[str, list[str]](list)
    for node in _most_used(edges):
        symbols[node.path].append(node.symbol)
    for user, other in sorted(among, key=lambda pair: -among[pair]):
        used[user] += [other] if level[other] < level[user] else []
    users = Counter(other for _, other in weights)
    rows = [
        row(
            call_graph,
            call_graph.file(path),
            summary=_summary(call_graph, path),
            symbols=symbols[path][:_MOST_NAMED],
            uses=used[path],
            used_by=users[path],
            notes=notes_on(call_graph.file(path))[:_MOST_NAMED],
        )
        for path in sorted(stops, key=lambda path: (level[path], -users[path], path))
    ]
    rest = [
        row(call_graph, call_graph.file(path)) for path in ranked[len(stops) :]
    ]  # only to be counted as omitted
    return answer(call_graph, None, {"stops": rows + rest})


def _summary(call_graph: CallGraph, path: str) -> str | None:
    """The first sentence of the comment or docstring with which the file opens."""
    found = _MODULE_DOC.match("\n".join(call_graph.lines(path)[:200]))
    text = (
        re.sub(r"(?m)^[ \t]*(?://!?|\*|@\w+)[ \t]*(?:@\w+)?", "", "".join(found.groups(""))) if found else ""
    )
    sentence = re.split(r"(?<=\.)\s|\n\s*\n", masked(text).strip())[0]
    return None if _BOILERPLATE.search(sentence) else " ".join(sentence.split())[:200] or None
