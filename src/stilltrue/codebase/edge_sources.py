"""A repo's edges: the parser's, and a SCIP index's, which has the last word on the files it describes."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING

from stilltrue.codebase.edges.graph import CONTAINS, EXTENDS, CodeGraph, Edge, Node
from stilltrue.codebase.edges.loading import cases_around, code_graph
from stilltrue.codebase.relations import CALLS, IMPLEMENTS, Call, Code, ScipState
from stilltrue.codebase.repos.diffs import Diff
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.scip.index import ScipIndex, index_of
from stilltrue.errors import TextError
from stilltrue.git.process import GitError

if TYPE_CHECKING:
    from stilltrue.codebase.scip.calls import ScipCalls

CALLABLE = ("function", "method", "macro")


class EdgeSource:
    """Nothing is parsed before an edge is asked for."""

    def __init__(
        self,
        repo: Repo,
        snapshot: Snapshot,
        index: ScipIndex | None = None,
        cases: frozenset[str] | None = None,
    ) -> None:
        """With `cases`, it leaves out the test cases in other files."""
        self.repo, self.snapshot, self._index, self._cases = repo, snapshot, index, cases
        self._is_described = cache(lambda path: bool(index and index.describes(snapshot, path)))

    @cached_property
    def graph(self) -> CodeGraph:
        """The parser's alone."""
        return code_graph(self.snapshot, self._cases)

    @cached_property
    def is_readable(self) -> bool:
        """A damaged clone costs an answer about notes only these edges."""
        with suppress(TextError, GitError):
            return bool(self.graph)
        return False

    @cached_property
    def _scip(self) -> "ScipCalls | None":
        if self._index is None:
            return None
        from stilltrue.codebase.scip.calls import ScipCalls

        return ScipCalls(self._index, [self.snapshot])

    @cached_property
    def files(self) -> dict[str, list[Node]]:
        """Each file's own node, and then the symbols that the parser sees."""
        files: dict[str, list[Node]] = {}
        for node in self.graph.nodes:
            files.setdefault(node.path, []).append(node)
        return files

    def about(self, codes: Collection[Code] | None) -> "EdgeSource":
        """A source that may lack test cases which have no edge at this code. None stands for all code.

        An index may know of callers in any file.
        """
        cases = None if codes is None or self._index else cases_around(self.snapshot, codes)
        return self if cases == self._cases else EdgeSource(self.repo, self.snapshot, cases=cases)

    def symbols(self, path: str) -> list[Node]:
        """With those that only the index sees."""
        return self.files.get(path, [])[1:] + self._only_indexed(path)

    def _only_indexed(self, path: str) -> list[Node]:
        symbols = (each.symbol for each in (self._scip.defined(path) if self._scip else ()))
        return [
            Node(path, each.name, each.parts, each.kind, each.spans[0][0], *each.spans[0])
            for each in symbols
            if not self.graph.node(path, each.name)
        ]

    def node(self, code: Code) -> Node | None:
        indexed = (node for node in self._only_indexed(code.path) if node.symbol == code.symbol)
        return self.graph.node(code.path, code.symbol) or next(indexed, None)

    def edges_from(self, node: Node, *relations: str) -> list[Edge]:
        parsed = self.graph.edges_from(node) if self._is_parsed(node) else []
        indexed = self._scip.outgoing(node.code(self.repo.name)) if self._scip else []
        return self._merged(parsed, indexed, relations)

    def edges_to(self, node: Node, *relations: str) -> list[Edge]:
        parsed = self.graph.edges_to(node) if self._is_parsed(node) else []
        indexed = self._scip.incoming(node.code(self.repo.name)) if self._scip else []
        return self._merged(parsed, indexed, relations)

    def _is_parsed(self, node: Node) -> bool:
        return self.graph.node(node.path, node.symbol) is not None

    def _merged(self, parsed: list[Edge], calls: list[Call], relations: tuple[str, ...]) -> list[Edge]:
        if self._scip:
            indexed = {edge[:2]: edge for edge in self._from_index(self._scip, calls)}
            parsed = [edge for edge in parsed if edge.relation == CONTAINS or edge[:2] not in indexed]
            parsed = [edge for edge in parsed if not self._is_overruled(edge)]
            parsed += sorted(indexed.values(), key=lambda edge: (edge.source.path, edge.line, str(edge)))
        return [edge for edge in parsed if not relations or edge.relation in relations]

    def _is_overruled(self, edge: Edge) -> bool:
        """Silence is no verdict: an index lacks code that a feature turns off, or that needs a library."""
        if not self._scip or edge.relation != CALLS or not self._is_described(edge.source.path):
            return False
        return self._scip.means_another(edge.source.path, edge.line, edge.target.code(self.repo.name))

    def _from_index(self, scip: "ScipCalls", calls: list[Call]) -> Iterator[Edge]:
        """An old index still has the only word on what no grammar sees."""
        for call in calls:
            source, target = self.node(call.source), self.node(call.target)
            if not source or not target:
                continue
            if self._is_described(source.path) or not (self._is_parsed(source) and self._is_parsed(target)):
                yield Edge(source, target, call.relation, scip.lines.get(call, 0))

    def states(self, paths: Iterable[str] = ()) -> tuple[ScipState, ...]:
        """Of the index, for the answers so far and for these files."""
        return self._scip.states(paths) if self._scip else ()

    def into_changes(self, diff: Diff, callers: Iterable[str]) -> tuple[list[Call], tuple[ScipState, ...]]:
        """The edges that end in code which the diff changes or deletes, at least from `callers`' files."""
        calls, outdated = self._scip.into_changes(diff) if self._scip else ([], [])
        base = EdgeSource(self.repo, diff.base, self._index)
        name, changed = self.repo.name, set(diff.head.differences(diff.base))
        callers, is_changed = set(callers), cache(lambda node: _is_changed(node, diff))
        # The base has the callers of what is deleted too. A caller that is new is itself a change.
        edges = base.graph.edges(CALLS, IMPLEMENTS, EXTENDS) if callers and changed else ()
        calls += (
            Call(edge.source.code(name), edge.relation, edge.target.code(name))
            for edge in edges
            if edge.target.path in changed and edge.source.path in callers and edge.source != edge.target
            if is_changed(edge.target) and not base._is_overruled(edge)
        )
        return calls, (self._index.state(outdated),) if self._index else ()


def _is_changed(node: Node, diff: Diff) -> bool:
    from stilltrue.codebase.tracking.location import AmbiguousError, locate

    with suppress(TextError, AmbiguousError):
        if before := locate(diff.base, node.path, node.symbol):
            now = before.again(diff.head)
            return now is None or now.fingerprint != before.fingerprint
    return False


def edge_source(repo: Repo) -> EdgeSource:
    """Of the working tree, or else of the judged branch. Raises TextError if there is neither."""
    return repo.derived(_of_today)


def _of_today(repo: Repo) -> EdgeSource:
    return EdgeSource(repo, repo.worktree or repo.judged, index_of(repo))
