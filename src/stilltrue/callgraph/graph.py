"""One repo's graph as the questions see it: what is a test, what a symbol holds, and what its lines say."""

from contextlib import suppress
from functools import cache, lru_cache

from stilltrue.codebase.edge_sources import CALLABLE, EdgeSource
from stilltrue.codebase.edges.graph import IMPORTS, Edge, Node
from stilltrue.codebase.relations import IMPLEMENTS
from stilltrue.codebase.roles import is_test_file
from stilltrue.errors import TextError
from stilltrue.masking import masked
from stilltrue.patterns import regex

_ASIDE = regex(
    r"^(?:docs?|scripts|tools|ci)/|(?:^|/)(?:examples?|bench\w*|perf(?:-\w+)?|fuzz|vendor|third[_-]party|node_modules|\.\w+)/"
    r"|(?:^|/)build\.rs$|\.(?:config|min|d)\.\w+$"
)
_LINES_ABOVE = 4
_WORD = regex(r"[\w#]+")
_RUST_TEST = regex(r"\s*#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:test|rstest|test_case|bench)\b)")


@lru_cache(maxsize=2**16)
def is_product(path: str) -> bool:
    """Not a test, an example, a benchmark, a script or other people's code."""
    return not is_test_file(path) and not _ASIDE.search(path)


class CallGraph:
    def __init__(self, source: EdgeSource) -> None:
        self.source, self.repo = source, source.repo
        self.lines, self._tests_in, self.is_test = (
            cache(self._lines),
            cache(self._tests),
            cache(self._is_test),
        )

    def id(self, node: Node) -> str:
        return str(node.code(self.repo.name))

    def file(self, path: str) -> Node:
        """Of any file, with symbols or not."""
        return Node(path, None, (), "file", 0, 0, 0)

    def with_members(self, node: Node) -> list[Node]:
        depth = len(node.parts)
        inside = (each for each in self.source.symbols(node.path) if len(each.parts) > depth)
        return [node, *(each for each in inside if each.parts[:depth] == node.parts)]

    def declarations(self, method: Node) -> list[Node]:
        """What it stands in for, however far up: a call that ends there may run it."""
        found = [method] if method.kind in CALLABLE else []
        for node in found:
            above = self.source.edges_from(node, IMPLEMENTS)
            found += (edge.target for edge in above if edge.target not in found)
        return found[1:]

    def _is_test(self, node: Node) -> bool:
        if is_test_file(node.path):
            return True
        spans, _ = self._tests_in(node.path)
        return bool(spans) and any(first <= node.line <= last for first, last in spans)

    def is_for_tests(self, edge: Edge) -> bool:
        """An import counts as the file's even in its test module, but then only the tests have the name."""
        if edge.relation == IMPORTS and edge.target.symbol and edge.source.path.endswith(".rs"):
            spans, words = self._tests_in(edge.source.path)
            return bool(spans) and edge.target.name not in words
        return self.is_test(edge.source)

    def _tests(self, path: str) -> tuple[list[tuple[int, int]], str]:
        """The lines of a Rust file's own tests and, if it has any, the words of its other code."""
        snapshot, nodes = self.source.snapshot, self.source.files.get(path, [])[1:]
        if not nodes or not path.endswith(".rs") or not (entry := snapshot.entry(path)):
            return [], ""

        def read() -> tuple[list[tuple[int, int]], str]:
            lines = self.lines(path)[:]
            spans = [
                (node.first_line, node.last_line)
                for node in nodes
                if any(map(_RUST_TEST.match, lines[node.first_line - 1 : node.line]))
            ]
            for first, last in spans:
                lines[first - 1 : last] = [""] * (last - first + 1)
            code = "\n".join(line.partition("//")[0] for line in lines) if spans else ""
            return spans, " ".join({*_WORD.findall(code)})

        return snapshot.sources.cache.remember(f"tests {entry.id}", read)

    def _lines(self, path: str) -> list[str]:
        with suppress(TextError):
            if source := self.source.snapshot.source(path):
                return source.data.decode("utf-8-sig", errors="replace").split("\n")
        return []

    def text_at(self, path: str, line: int) -> str:
        """One line as it may be shown. Those above it may say that it holds a credential."""
        lines = masked("\n".join(self.lines(path)[max(0, line - _LINES_ABOVE) : line])).split("\n")
        return " ".join(lines[-1].split())[:200] if line <= len(self.lines(path)) else ""
