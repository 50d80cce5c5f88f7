"""The graph itself. Edges are found node by node, so a question reads only the code that it comes near."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from stilltrue.codebase.edge_sources import EdgeSource, edge_source
from stilltrue.codebase.edges.graph import CONTAINS, IMPORTS
from stilltrue.codebase.relations import Code, ScipState
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.scip.index import index_of
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.index.notes import Card, Index
from stilltrue.index.parts import LINKS_TO
from stilltrue.notegraph.code import CodeMap
from stilltrue.notegraph.mentions import Mention, Mentions
from stilltrue.notegraph.naming import find_node
from stilltrue.progress import Progress, no_progress

Node = Card | Code
ANCHORS, MENTIONS = "anchors", "mentions"


def node_id(node: Node) -> str:
    """As the commands take it: a note's path, or `repo:path::Symbol`."""
    return node.path if isinstance(node, Card) else str(node)


def node_json(node: Node) -> dict[str, Any]:
    return {"id": node_id(node), "kind": "note" if isinstance(node, Card) else "code", **node.as_json()}


class Connection(NamedTuple):
    source: Node
    relation: str
    target: Node
    mention: Mention | None = None

    def other(self, node: Node) -> Node:
        return self.target if node == self.source else self.source

    def as_json(self) -> dict[str, Any]:
        ends = {"source": node_id(self.source), "relation": self.relation, "target": node_id(self.target)}
        said = self.mention
        return ends | ({"record": said.record, "line": said.line, "sentence": said.sentence} if said else {})


class Network:
    def __init__(
        self, index: Index, repos: Repos, all_members: bool = False, progress: Progress = no_progress
    ) -> None:
        """With `all_members`, a type or file contains all its symbols, whether or not a note names them."""
        self.index, self.codes, self._all_members = index, CodeMap(index, repos), all_members
        self.mentions = Mentions(self.codes, progress)
        self._mentioning = cache(self.mentions.to)
        self._sources: dict[str, EdgeSource | None] = {}
        self._said: dict[str, list[Mention]] = {}
        # What `learn` was given: by note, and by repo and file.
        self._by_note: dict[str, dict[Mention, None]] = {}
        self._by_file: dict[tuple[str, str], dict[Mention, None]] = {}
        self._asked: list[Code] = []
        self._searched: set[str] = set()
        self._repos: set[str] | None = None

    def find(self, name: str, beside: Node | None = None) -> Node:
        """Code that is asked about joins the graph even if no note names it. A note settles a bare name."""
        found = find_node(self.codes, name, self.code_of(beside) if isinstance(beside, Card) else ())
        if isinstance(found, str):
            return self.index.card(found)
        self._asked.append(found)
        return found

    def code_of(self, note: Card) -> set[Code]:
        self.read([note])
        return {edge.target for edge in self._to_code(note) if isinstance(edge.target, Code)}

    def read(self, nodes: Iterable[Node], as_audit: bool = True) -> None:
        """A note has its mentions once it has been read, which is far quicker for many at a time."""
        paths = [node.path for node in nodes if isinstance(node, Card) and node.path not in self._said]
        self._said |= {path: [] for path in paths}
        for mention in self.mentions.of(paths, as_audit) if paths else ():
            self._said[mention.path].append(mention)

    def keep_to(self, repos: set[str]) -> None:
        """Parse no other repo, and look for no more mentions. A search would else read all there are."""
        self._repos = repos
        self.learn(each for said in self._said.values() for each in said)

    def learn(self, mentions: Iterable[Mention]) -> None:
        """Add those that lead into the repos that it keeps to."""
        for each in mentions:
            if each.repo in (self._repos or ()):
                self._by_note.setdefault(each.path, {})[each] = None
                self._by_file.setdefault((each.repo, each.file), {})[each] = None

    def mentioned_files(self) -> list[Code]:
        """Those of the mentions that it has learnt."""
        return [Code(*place) for place in self._by_file]

    def keep_at(self, repo: str, codes: Collection[Code] | None) -> bool:
        """Let `between_code` lack test cases that have no edge at this code. True if that changes it."""
        source = self._source(repo)
        with suppress(TextError, GitError):
            self._sources[repo] = source and source.about(codes)
        return self._sources[repo] is not source

    def edges(self, node: Node) -> list[Connection]:
        """Both ways, the most telling first. Of a note's mentions of one piece of code, only the first."""
        found: dict[object, Connection] = {}
        for edge in (*self.outgoing(node), *self._incoming(node), *self.between_code(node)):
            found.setdefault(edge[:3], edge)

        def order(edge: Connection) -> tuple[object, ...]:
            other = edge.other(node)
            said = (edge.mention.record, edge.source != node or edge.mention.line) if edge.mention else ()
            weak = edge.relation in (LINKS_TO, CONTAINS, IMPORTS)
            is_retired = isinstance(other, Card) and other.is_retired
            return said, weak, edge.source != node, edge.relation, is_retired, node_id(other)

        return sorted(found.values(), key=order)

    def outgoing(self, node: Node) -> Iterator[Connection]:
        """Less those of `between_code`."""
        index = self.index
        if isinstance(node, Card):
            yield from (
                Connection(node, link.relation, index.card(link.target))
                for link in index.links_from(node.path)
            )
            yield from self._to_code(node)
        else:
            yield from (
                Connection(node, CONTAINS, other) for other in self._near(node) if node.contains(other)
            )

    def _to_code(self, note: Card) -> Iterator[Connection]:
        yield from (
            Connection(note, ANCHORS, self.codes.of(anchor)) for anchor in self.index.anchors_of(note.path)
        )
        said = self._said.get(note.path) or [*self._by_note.get(note.path, ())]
        yield from (Connection(note, MENTIONS, self.mentions.code(each), each) for each in said)

    def _incoming(self, node: Node) -> Iterator[Connection]:
        index = self.index
        if isinstance(node, Card):
            yield from (
                Connection(index.card(link.source), link.relation, node) for link in index.links_to(node.path)
            )
        else:
            yield from self.notes_on(node)
            yield from (
                Connection(other, CONTAINS, node) for other in self._near(node) if other.contains(node)
            )

    def notes_on(self, code: Code, with_mentions: bool = True) -> Iterator[Connection]:
        yield from (Connection(found.note, ANCHORS, code) for found in self.codes.anchorings(code))
        for each in self._within(code) if with_mentions else ():
            if (each.file, each.symbol) == (code.path, code.symbol):
                yield Connection(self.index.card(each.path), MENTIONS, code, each)

    def _within(self, code: Code) -> list[Mention]:
        if self._repos is None:
            return self._mentioning(code)
        found = self._by_file.get((code.repo, code.path), ())
        if code.symbol:
            return [each for each in found if code.parts[-1] in (each.symbol or "")]
        below = (each for place, each in self._by_file.items() if code.contains(Code(*place)))
        return [*found, *chain.from_iterable(below)]

    def between_code(self, code: Node) -> Iterator[Connection]:
        """The edges of the code graph, both ways. Here an import joins two files."""
        if isinstance(code, Card) or not (source := self._source_of(code)) or not (node := source.node(code)):
            return
        edges = [*source.edges_from(node), *source.edges_to(node)]
        for symbol in () if code.symbol else source.symbols(code.path):
            edges += source.edges_to(symbol, IMPORTS)
        for start, end, relation, _ in edges:
            if relation != CONTAINS and start != end and not (relation == IMPORTS and code.symbol):
                target = Code(code.repo, end.path) if relation == IMPORTS else end.code(code.repo)
                yield Connection(start.code(code.repo), relation, target)

    def _near(self, code: Code) -> list[Code]:
        source = self._source_of(code) if self._all_members else None
        members = (node.code(code.repo) for node in source.symbols(code.path)) if source else ()
        return [*self.codes.near(code), *map(self.mentions.code, self._within(code)), *self._asked, *members]

    def _source_of(self, code: Code) -> EdgeSource | None:
        self._searched.add(code.repo)
        source = self._source(code.repo)
        is_wanted = source and (self._repos is None or code.repo in self._repos or index_of(source.repo))
        return source if is_wanted and source and source.is_readable else None

    def _source(self, name: str) -> EdgeSource | None:
        if name not in self._sources:
            self._sources[name] = None
            with suppress(TextError, GitError):
                self._sources[name] = edge_source(repo) if (repo := self.codes.repos.get(name)) else None
        return self._sources[name]

    def scip_states(self, nodes: Iterable[Node]) -> tuple[ScipState, ...]:
        """Of the repos that these nodes are in, or that were searched."""
        codes = [node for node in nodes if isinstance(node, Code)]
        sources = (
            (repo, self._source(repo)) for repo in sorted(self._searched | {code.repo for code in codes})
        )
        return tuple(
            state
            for repo, source in sources
            for state in (source.states(code.path for code in codes if code.repo == repo) if source else ())
        )
