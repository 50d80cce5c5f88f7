"""What is JavaScript's own in finding a name or a member."""

import posixpath
from functools import cached_property
from typing import Any

from stilltrue.codebase.edges.facts import KEYS
from stilltrue.codebase.edges.javascript.modules import Modules
from stilltrue.codebase.edges.javascript.reader import GLOBALS, WHOLE
from stilltrue.codebase.edges.resolving.resolver import Resolver
from stilltrue.codebase.edges.resolving.values import (
    ABSENT,
    File,
    Meaning,
    Namespace,
    Object,
    Value,
    plain,
)


class JavaScript(Resolver):
    constructor = "constructor"
    calls_every_branch = False
    members_of_functions = "call", "apply"

    @cached_property
    def _paths(self) -> Modules:
        return Modules(self.files, self.manifests)

    @cached_property
    def _searching(self) -> set[Namespace]:
        return set()

    def locate(self, file: File, *address: Any) -> Meaning:
        specifier, how = address
        path = self._paths.find(posixpath.dirname(file.path), specifier)
        if path is None:
            return None if specifier.startswith((".", "@/", "~", "#")) else self.outside(specifier)
        target = self.files[path]
        # `module.exports = f` may be followed by `exports.g = g`, which only the module knows of.
        if how == "require":
            self.trace += path, KEYS
            if list(target.scopes[0][1]) == [WHOLE]:
                return self.in_scope(target, 0, WHOLE, set())
        return self.module(target)

    def submodule(self, module: Namespace, key: str) -> Meaning:
        """What a CommonJS module has through `module.exports`."""
        whole = self.in_namespace(module, WHOLE, set())
        if key.lstrip(":") == "default":
            return module if whole is ABSENT else whole
        self.cuts += module in self._searching
        if whole is ABSENT or module in self._searching:  # two modules may spread each other
            return ABSENT
        self._searching.add(module)
        found = self.find(plain(whole), key.lstrip(":"))
        self._searching.remove(module)
        return found

    def fall_back(self, owner: Value, key: str) -> Meaning:
        """`{ ...module }` has the module's exports."""
        for ancestor in self.lineage(owner):
            for spread in self.parents(ancestor):
                if isinstance(spread, Namespace) and (found := self.find(spread, key)) is not ABSENT:
                    return found
        return ABSENT

    def universal(self, file: File, key: str) -> Meaning:
        found = self.module(file).value if key == "exports" else super().universal(file, key)
        if found is ABSENT:
            found = self.in_namespace(Namespace(self.packages[GLOBALS]), key, set())
        return (
            self.outside(key.lstrip(":")) if found is ABSENT and not self._is_declared(file, key) else found
        )

    def _is_declared(self, file: File, key: str) -> bool:
        """As the other of a value and a type, so that it is not some global."""
        return file.node >= 0 and (key[1:] if key[:1] == ":" else f":{key}") in file.scopes[1][1]

    def excludes(self, wanted: Object, given: Value) -> bool:
        """A value need not name a type to be of it."""
        return wanted.shape.name == "String" and isinstance(given, Object) and given.shape is not wanted.shape


RESOLVER = JavaScript
