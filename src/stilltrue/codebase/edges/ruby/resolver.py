"""Where a Ruby constant leads. A class is one, however many files open it."""

from functools import cached_property
from typing import Any

from stilltrue.codebase.edges.facts import INHERITED, Term
from stilltrue.codebase.edges.folders import folders_around, joined
from stilltrue.codebase.edges.resolving.resolver import Resolver
from stilltrue.codebase.edges.resolving.scopes import Place
from stilltrue.codebase.edges.resolving.values import (
    ABSENT,
    All,
    File,
    Meaning,
    Object,
    Value,
    known,
    plain,
)
from stilltrue.codebase.edges.ruby.reader import EXTENDED, OWN


class Ruby(Resolver):
    constructor, call_operator = "initialize", "call"

    @cached_property
    def _classes(self) -> dict[str, Place]:
        """Each stands in the file that is named after it, or else in the first."""
        classes = {}
        for path, places in self.packages.items():
            own = f"{path.rpartition(':')[2].lower()}.rb"
            classes[path] = min(
                places, key=lambda place: place[0].path.replace("_", "").rpartition("/")[2] != own
            )
        return classes

    def evaluate(self, file: File, term: Term) -> Meaning:
        if term[0] != INHERITED:
            return super().evaluate(file, term)
        this = self.value(file, term[1])
        key = "." * (isinstance(this, Object) and this.is_static) + term[2]
        return self.member(All(tuple(self.lineage(self.instance(this))[1:])), key)

    def locate(self, file: File, *address: Any) -> Meaning:
        if address[0] == "constant":
            return self._constant(*address[1:])
        name = address[1].removesuffix(".rb") + ".rb"
        roots = [joined(folder, "lib") for folder in folders_around(file.path)]
        paths = (
            joined(root, name)
            for root in ([f"{file.path}/.."] if address[0] == "require_relative" else roots)
        )
        return next((self.module(self.files[path]) for path in paths if path in self.files), None)

    def _constant(self, nesting: tuple[str, ...], path: str) -> Meaning:
        first = path.partition("::")[0]
        for owner in (*[f"{each}::" for each in reversed(nesting)], ""):
            if owner + first in self._classes:
                if owner + path in self._classes:
                    return known(self.in_scope(*self._classes[owner + path], OWN, set()))
                outer, _, name = (owner + path).rpartition("::")
                return self._assigned(outer, name)
            if first == path and (found := self._assigned(owner[:-2], path)) is not ABSENT:
                return found
        return self.outside(path)

    def _assigned(self, owner: str, name: str) -> Meaning:
        found = (
            self.in_scope(file, scope, f":{name}", set()) for file, scope in self.packages.get(owner, ())
        )
        return next((each for each in found if each is not ABSENT), ABSENT)

    def find(self, owner: Value, key: str) -> Meaning:
        if not isinstance(owner, Object) or not owner.is_static:
            return super().find(owner, key)
        found = super().find(owner, f".{key}")
        mixins = plain(super().find(owner, EXTENDED))
        return super().find(mixins, key) if found is ABSENT and mixins else found


RESOLVER = Ruby
