"""The edges that each file proves, and the lookups that they depend on."""

from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple
from zlib import crc32

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import ANY
from stilltrue.codebase.edges.graph import EXTENDS, IMPORTS
from stilltrue.codebase.edges.resolving.resolver import Resolver
from stilltrue.codebase.edges.resolving.values import (
    NO_NODE,
    All,
    Either,
    File,
    Function,
    Meaning,
    Named,
    Namespace,
    Object,
    Value,
    functions_in,
    known,
    plain,
)
from stilltrue.codebase.relations import CALLS, IMPLEMENTS

_BY_NAME = (f.UNKNOWN, f.NAME, f.MEMBER, f.THROUGH, f.APPLY, f.FIRST, f.MODULE, f.STATIC, f.INHERITED)


class Links(NamedTuple):
    """What one file proves."""

    asked: bytes  # the checksum of each path and key that this depends on
    edges: list[tuple[int, int, str, int]]
    unresolved: list[tuple[int, str, int]]  # caller, name, line


def checksum(word: str) -> int:
    return crc32(word.encode(errors="surrogatepass"))


class Linker:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver, self._checksum = resolver, cache(checksum)
        self._edges: dict[tuple[int, int, str], int] = {}  # to the first line that proves it
        self._unresolved: list[tuple[int, str, int]] = []
        self._defined: set[str] = set()
        self._keys = set(resolver.members_of_functions)
        self._getters: dict[int, str] = {}
        for file in resolver.files.values():
            self._defined.update([symbol[1][-1] for symbol in file.facts.symbols])
            self._keys.update(*[names for _, names, _ in file.scopes if names])
            for symbol in file.facts.getters:
                self._getters[file.node_of(symbol)] = file.facts.symbols[symbol][1][-1]
        self._getter_names = set(self._getters.values())
        self.vocabulary = self._defined, self._keys, self._getter_names

    def link(self, file: File, body: f.Facts) -> Links:
        """Only now does the file have all its terms."""
        resolver, file.terms = self._resolver, body.terms
        resolver.trace, resolver.unsettled = [ANY, file.path], {}
        self._inheritance(file)
        for term in body.imports:
            imported = resolver.meaning(file, term)
            places = imported.places if isinstance(imported, Namespace) else []
            for target in (*_nodes(imported), *[each.node for each, _ in resolver.visible(file, places)]):
                if not file.node <= target <= file.node + len(file.facts.symbols):
                    self._add(file.node, target, IMPORTS)
        self._calls(file, body)
        file.forget()
        return self._taken(resolver.traced())

    def further_links(self) -> Links:
        """Those that belong to no one file."""
        self._resolver.unsettled = {}
        for edge in self._resolver.further_edges():
            self._add(*edge)
        return self._taken(())

    def _taken(self, asked: Iterable[str]) -> Links:
        edges = [(*edge, line) for edge, line in self._edges.items()]
        links = Links(array("I", map(self._checksum, asked)).tobytes(), edges, self._unresolved)
        self._edges, self._unresolved = {}, []
        return links

    def _add(self, source: int, target: int, relation: str, line: int = 0) -> None:
        if NO_NODE not in (source, target) and (source != target or relation == CALLS):
            self._edges.setdefault((source, target, relation), line)

    def _calls(self, file: File, body: f.Facts) -> None:
        trace = self._resolver.trace
        trace += {call[3] for call in body.calls}
        for symbol, term, arguments, name, line in body.calls:
            if arguments is None and name not in self._getter_names:
                continue
            # Most calls are of the standard library, and it takes time to learn that.
            operation, *operands = file.terms[term]
            if (
                operation in (f.MEMBER, f.NAME)
                and name not in self._defined
                and operands[1] not in self._keys
            ):
                trace.append(operands[1])
                continue
            caller, callee = file.node_around(symbol), known(self._resolver.meaning(file, term))
            if arguments is None:
                targets = [node for node in _nodes(callee) if node in self._getters]
            else:
                targets = self._targets(callee, file, arguments)
                if not targets and (name in self._defined or self._is_value(file, term, callee)):
                    self._unresolved.append((caller, name, line))
            for target in targets:
                self._add(caller, target, CALLS, line)

    def _is_value(self, file: File, term: int, callee: Value) -> bool:
        """As a callback is. Any other callee is ours only if something here has its name."""
        return file.terms[term][0] not in _BY_NAME or callee is not None

    def _targets(self, callee: Value, file: File, arguments: tuple[int, ...]) -> list[int]:
        """None are known if the list is empty. NO_NODE is for a callee outside the repository."""
        resolver, value = self._resolver, plain(callee)
        if isinstance(callee, Either):
            branches = [found for part in callee.parts if (found := self._targets(part, file, arguments))]
            ours = [found for found in branches if found != [NO_NODE]]
            if not resolver.calls_every_branch and any(found != ours[0] for found in ours):
                return []
            return [target for found in branches for target in found]
        if isinstance(callee, All):
            return self._overload(callee, file, arguments)
        targets = [resolver.definition(callee)] if isinstance(callee, Named) else []
        if isinstance(value, Object):
            if value.is_static and not resolver.calls_types:
                return [NO_NODE]
            targets = targets or [value.shape.node] * value.is_static
            method = (
                known(resolver.find(resolver.instance(value), resolver.constructor))
                if value.is_static
                else None
            )
            if isinstance(method, Named | All) and not isinstance(plain(method), Object):
                targets += self._targets(method, file, arguments)
            return targets or [NO_NODE] * value.shape.is_foreign
        if targets or not isinstance(value, Function):
            return targets
        is_inline = value.signature.flags & f.CLOSURE and value.file is file
        return [NO_NODE] if is_inline or value.file.node == NO_NODE else []

    def _overload(self, callee: All, file: File, arguments: tuple[int, ...]) -> list[int]:
        candidates = [(part, self._targets(part, file, arguments)) for part in callee.parts]
        if any(targets != candidates[0][1] for _, targets in candidates):
            candidates = [
                (part, targets)
                for part, targets in candidates
                if any(
                    self._resolver.accepts(each, file, arguments) for each in self._resolver.functions(part)
                )
            ]
        agree = all(targets == candidates[0][1] for _, targets in candidates)
        return candidates[0][1] if candidates and (agree or self._resolver.overloads_are_inherited) else []

    def _inheritance(self, file: File) -> None:
        resolver = self._resolver
        for at, term in enumerate(file.terms):
            if term[0] == f.TYPE and term[2] != f.NO_SYMBOL and term[6]:
                kind = resolver.value(file, at)
                for base in resolver.values(file, term[6]):
                    self._inherit(file, kind, base, file.scopes[term[3]][1])
        for target, scope, trait in file.facts.extensions:
            if trait:
                kind, base = resolver.values(file, (target, trait))
                self._inherit(file, kind, base, file.scopes[scope][1])

    def _inherit(self, file: File, kind: Value, base: Value, members: dict[str, int]) -> None:
        """The edge between the types, and one from each method to the one that it stands in for."""
        resolver = self._resolver
        for parent in map(plain, base.parts) if isinstance(base, All | Either) else [base]:
            if not isinstance(parent, Object) or parent.shape.is_foreign:
                continue
            if isinstance(kind, Object):
                is_promise = parent.shape.is_interface and not kind.shape.is_interface
                self._add(kind.shape.node, parent.shape.node, IMPLEMENTS if is_promise else EXTENDS)
            for key, term in members.items():
                own = resolver.meaning(file, term) if key != resolver.constructor else None
                for method, _ in functions_in(own):
                    for declaration, _ in functions_in(resolver.find(parent, key)):
                        if resolver.overrides(method, declaration):
                            self._add(
                                resolver.definition(method), resolver.definition(declaration), IMPLEMENTS
                            )


def _nodes(meaning: Meaning) -> Iterator[int]:
    if isinstance(meaning, Named):
        yield meaning.node
    elif isinstance(meaning, Either | All):
        for part in meaning.parts:
            yield from _nodes(part)
