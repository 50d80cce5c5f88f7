"""Where a Java name leads."""

from typing import Any

from stilltrue.codebase.edges.folders import closest
from stilltrue.codebase.edges.resolving.resolver import Resolver
from stilltrue.codebase.edges.resolving.scopes import Place
from stilltrue.codebase.edges.resolving.values import ABSENT, Either, File, Meaning, Namespace, Object, plain


class Java(Resolver):
    twins = Either
    constructor, call_operator = "<init>", "apply("
    overloads_are_inherited = True
    calls_every_branch = False

    def locate(self, file: File, *address: Any) -> Meaning:
        path = file.facts.shares[0][0] if address[0] == "." else address[0]
        if path in self.packages:
            return Namespace(self.packages[path], path, file)
        owner, _, name = path.rpartition(".")
        if owner and name[:1].isupper():
            return self.member(plain(self.locate(file, owner)), f":{name}")
        return self.outside(path)

    def visible(self, viewer: File | None, places: list[Place]) -> list[Place]:
        """Where two builds each have a class of one name, a file means that of its own."""
        if len(places) < 2 or viewer is None:
            return places
        paths = closest([file.path for file, _ in places], viewer.path)
        return [place for place in places if place[0].path in paths]

    def universal(self, file: File, key: str) -> Meaning:
        found = super().universal(file, key)
        return self.outside(key[1:]) if found is ABSENT and key[:2].istitle() and key[0] == ":" else found

    def foreign_member(self, owner: Object, key: str) -> Meaning:
        if (
            owner.shape.name.startswith("java.")
            and (found := super().universal(self.library, key)) is not ABSENT
        ):
            return found
        return super().foreign_member(owner, key)


RESOLVER = Java
