"""What a C or C++ file can see, and where a call of a prototype ends."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.folders import closest, joined
from stilltrue.codebase.edges.resolving.resolver import Resolver
from stilltrue.codebase.edges.resolving.scopes import Place
from stilltrue.codebase.edges.resolving.values import (
    ABSENT,
    All,
    File,
    Meaning,
    Named,
    Namespace,
    Object,
    combined,
    functions_in,
    plain,
)
from stilltrue.codebase.relations import IMPLEMENTS


class C(Resolver):
    constructor, call_operator = "<init>", "operator()"

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self.files:
            paths[path.rpartition("/")[2]].append(path)
        return paths

    @cached_property
    def _included(self) -> dict[File, set[File]]:
        return {}

    def layout(self) -> object:
        return super().layout(), [
            [file.terms[at] for at in file.facts.imports] for file in self.files.values()
        ]

    def locate(self, file: File, *address: Any) -> Meaning:
        kind, name, *rest = address
        if kind == "include":
            header = self._header(file, name)
            return self.module(header) if header else None
        if file is self.library:
            return self.module(file) if kind == "namespace" else None
        if kind == "namespace":
            return Namespace(self.packages[name], name, file)
        # A type that is only announced is the one that is visible or, failing that, the only one.
        self.trace.append(rest[0])
        places = self.table(self.packages[name]).get(rest[0], [])
        for candidates in (self.visible(file, places), places):
            terms = [
                (at, term) for at, scope in candidates for term in _all(at, at.scopes[scope][1][rest[0]])
            ]
            found = [self.meaning(at, term) for at, term in terms if _is_record(at, term)]
            if found:
                return found[0] if len(found) == 1 else None
        return ABSENT

    def _header(self, file: File, written: str) -> File | None:
        """The include path is not known, so it is the file beside this one, or the nearest that ends so."""
        name, is_quoted = written[1:-1], written.startswith('"')
        if is_quoted and (beside := self.files.get(joined(file.path, "..", name))):
            return beside
        ending = f"/{name}" if is_quoted or "/" in name else f"/include/{name}"
        paths = [
            path for path in self._by_name.get(name.rpartition("/")[2], ()) if f"/{path}".endswith(ending)
        ]
        paths = closest(paths, file.path)
        return self.files[paths[0]] if len(paths) == 1 else None

    def visible(self, viewer: File | None, places: list[Place]) -> list[Place]:
        if viewer is None or not places:
            return places
        if viewer not in self._included:
            if len(self._included) > 200:
                self._included.clear()
            seen = self._included[viewer] = {viewer}
            for file in (waiting := [viewer]):
                for header in map(plain, [self.meaning(file, term) for term in file.facts.imports]):
                    if isinstance(header, Namespace) and header.places[0][0] not in seen:
                        seen.add(header.places[0][0])
                        waiting.append(header.places[0][0])
        return [place for place in places if place[0] in self._included[viewer]]

    def in_namespace(self, namespace: Namespace, key: str, seen: set[Namespace]) -> Meaning:
        if namespace.viewer and key[:1] == ":" and (inner := f"{namespace.path}:{key}") in self.packages:
            return (
                self.outside("std")
                if key == ":std"
                else Namespace(self.packages[inner], inner, namespace.viewer)
            )
        return super().in_namespace(namespace, key, seen)

    def universal(self, file: File, key: str) -> Meaning:
        found = super().universal(file, key)
        return self.outside("std") if key == ":std" else found

    def foreign_member(self, owner: Object, key: str) -> Meaning:
        if owner.shape.name == "std" and (found := super().universal(self.library, key)) is not ABSENT:
            return found
        return super().foreign_member(owner, key)

    def prepare(self) -> dict[File, list[list[f.Lookup]]]:
        extended = super().prepare()
        self._definitions = self._find_definitions()
        return extended

    def _find_definitions(self) -> dict[int, set[int]]:
        """For the node of each prototype, those of the functions that the linker could take for it."""
        groups: list[list[Meaning]] = []
        for places in list(self.packages.values()):
            for key, having in self.table(places).items():
                if len(having) > 1 and key[:1] != ":":
                    groups.append([self.in_scope(file, scope, key, set()) for file, scope in having])
        for file in self.files.values():
            for target, scope, _ in file.facts.extensions:
                for key, term in file.scopes[scope][1].items():
                    owner = self.instance(self.value(file, target))
                    groups.append([self.find(owner, key) if owner else None, self.meaning(file, term)])
        definitions: dict[int, set[int]] = defaultdict(set)
        for group in groups:
            flags = [
                (each.node, function.signature.flags) for each, function in functions_in(combined(All, group))
            ]
            bodies = {node for node, own in flags if not own & (f.PROTOTYPE | f.INTERNAL)}
            for node, own in flags:
                if own & f.PROTOTYPE and not own & f.INTERNAL:
                    definitions[node] |= bodies - {node} or bodies
        return definitions

    def definition(self, callee: Named) -> int:
        bodies = self._definitions.get(callee.node, ())
        return min(bodies) if len(bodies) == 1 else callee.node

    def further_edges(self) -> Iterator[tuple[int, int, str]]:
        return ((body, node, IMPLEMENTS) for node, bodies in self._definitions.items() for body in bodies)


def _all(file: File, term: int) -> tuple[int, ...]:
    return file.terms[term][1] if file.terms[term][0] == f.ALL else (term,)


def _is_record(file: File, at: int) -> bool:
    term = file.terms[at]
    return bool((file.terms[term[2]] if term[0] == f.NAMED else term)[0] == f.TYPE)


RESOLVER = C
