"""Where a Go import leads, and which interfaces a type satisfies."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.folders import joined
from stilltrue.codebase.edges.resolving.resolver import Resolver
from stilltrue.codebase.edges.resolving.scopes import Place
from stilltrue.codebase.edges.resolving.values import (
    ABSENT,
    NO_NODE,
    Either,
    File,
    Function,
    Meaning,
    Named,
    Namespace,
    Object,
)
from stilltrue.codebase.relations import IMPLEMENTS


class Go(Resolver):
    twins = Either  # one for each build tag
    calls_types = False

    @cached_property
    def _roots(self) -> list[tuple[str, str]]:
        """Each module's path and folder, the longest path first."""
        found = (
            (name[1], posixpath.dirname(path))
            for path, text in self.manifests.items()
            if path.endswith("go.mod") and (name := re.search(r'(?m)^\s*module\s+"?([^\s"]+)', text))
        )
        return sorted(found, key=lambda root: -len(root[0]))

    def package_name(self, file: File, declared: str) -> str:
        return posixpath.dirname(file.path) + (" test" if declared.endswith("_test") else "")

    def locate(self, file: File, *address: Any) -> Meaning:
        if not (path := address[0]):
            own = [self.package_name(file, name) for name, _ in file.facts.shares if file.node != NO_NODE]
            return Namespace(self.packages[own[0]], viewer=file) if own else None
        for name, folder in self._roots:
            if f"{path}/".startswith(f"{name}/"):
                return Namespace(self.packages[joined(folder, path[len(name) + 1 :])], path, file)
        return self.outside(path)

    def visible(self, viewer: File | None, places: list[Place]) -> list[Place]:
        folder = posixpath.dirname(viewer.path) if viewer and viewer.path.endswith("_test.go") else None
        return [
            place
            for place in places
            if not place[0].path.endswith("_test.go") or posixpath.dirname(place[0].path) == folder
        ]

    def universal(self, file: File, key: str) -> Meaning:
        found = super().universal(file, key)
        return self.outside(key) if found is ABSENT else found

    def further_edges(self) -> Iterator[tuple[int, int, str]]:
        kinds = [
            kind
            for file in self.files.values()
            for at, term in enumerate(file.terms)
            if term[0] == f.TYPE and isinstance(kind := self.instance(self.value(file, at)), Object)
        ]
        methods = {kind: self._methods(kind) for kind in kinds}
        having: dict[tuple[str, ...], set[Object]] = defaultdict(set)
        for kind in kinds:
            for signature in () if kind.shape.is_interface else methods[kind]:
                having[signature].add(kind)
        for interface in kinds:
            is_known = not any(each.shape.is_foreign for each in self.lineage(interface))
            if interface.shape.is_interface and is_known and (wanted := methods[interface]):
                for kind in set.intersection(*[having[signature] for signature in wanted]):
                    yield kind.shape.node, interface.shape.node, IMPLEMENTS
                    yield from ((methods[kind][each], node, IMPLEMENTS) for each, node in wanted.items())

    def _methods(self, kind: Object) -> dict[tuple[str, ...], int]:
        """By name and signature. A private one is its package's own."""
        methods = {}
        for shape in (each.shape for each in self.lineage(kind)):
            keys = [key for extension in shape.extensions for key in extension.names]
            for key in shape.names if shape.is_interface else keys:
                found = self.find(kind, key)
                if isinstance(found, Named) and isinstance(found.value, Function):
                    package = "" if key[:1].isupper() else posixpath.dirname(found.value.file.path)
                    methods[package, key, *found.value.signature.names] = found.node
        return methods


RESOLVER = Go
