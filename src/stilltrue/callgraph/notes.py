"""What a vault says of a repo's code, by its anchors and its mentions. Only living notes are heard."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from stilltrue.callgraph.answer import Row
from stilltrue.callgraph.graph import CallGraph
from stilltrue.codebase.edges.graph import Node
from stilltrue.codebase.relations import Code
from stilltrue.index.notes import Card
from stilltrue.notegraph.code import CodeMap
from stilltrue.notegraph.mentions import Mentions
from stilltrue.progress import Progress


class Notes:
    def __init__(self, call_graph: CallGraph, codes: CodeMap, progress: Progress) -> None:
        self._call_graph, self._codes, self._mentions = (
            call_graph,
            codes,
            Mentions(codes, progress, records=False),
        )
        self._in_file = cache(self._read)

    def _read(self, path: str) -> list[tuple[tuple[str, ...], Row]]:
        """Each with the parts of the symbol that it is about."""
        index, file = self._codes.index, self._call_graph.file(path).code(self._call_graph.repo.name)
        said: list[tuple[Code, Card, Row]] = [
            (code, found.note, {"relation": "anchors", "line": None, "sentence": None})
            for code, found in self._codes.anchored(file.repo, path)
        ]
        for each in self._mentions.to(file):
            node = self._call_graph.source.graph.node(path, each.symbol)
            words = {"relation": "mentions", "line": each.line, "sentence": each.sentence}
            said.append(
                (node.code(file.repo) if node else self._mentions.code(each), index.card(each.path), words)
            )
        return [
            (code.parts, {**card.as_json(), "code": str(code), **how})
            for code, card, how in said
            if not card.is_retired
        ]

    def _about(self, node: Node, with_file: bool) -> list[Row]:
        """A sentence is about what it names. An anchor is also about all that its code holds."""
        return [
            said
            for parts, said in self._in_file(node.path)
            if (parts[: len(node.parts)] == node.parts)
            or (said["relation"] == "anchors" and node.parts[: len(parts)] == parts and (parts or with_file))
        ]

    def on(self, node: Node, reached: Iterable[tuple[Node, int]] = ()) -> list[Row]:
        """Each note once, the nearest first. A file that is reached brings only anchors on itself."""
        rows: list[Row] = [said | {"depth": 0} for said in self._about(node, with_file=True)]
        for other, depth in reached:
            whole = (said for parts, said in self._in_file(other.path) if not parts and not said["line"])
            rows += (
                said | {"depth": depth} for said in (self._about(other, False) if other.symbol else whole)
            )
        own = self._call_graph.id(node)
        counts = Counter(said["path"] for said in rows if not said["depth"])
        rows.sort(
            key=lambda said: (said["depth"], bool(said["line"]), -counts[said["path"]], said["code"] != own)
        )
        first: dict[str, Row] = {}
        for said in rows:
            first.setdefault(said["path"], said)
        return list(first.values())

    def describe(self, node: Node) -> bool:
        return bool(self._about(node, with_file=True))
