"""Members: what `owner.name` stands for."""

from typing import ClassVar

from stilltrue.codebase.edges.facts import METHOD
from stilltrue.codebase.edges.resolving.generics import Generics
from stilltrue.codebase.edges.resolving.values import (
    ABSENT,
    Alias,
    All,
    Bindings,
    Either,
    Function,
    Meaning,
    Named,
    Namespace,
    Object,
    Shape,
    Value,
    combined,
    known,
    plain,
)


class Members(Generics):
    overloads_are_inherited: ClassVar[bool] = False

    def fall_back(self, owner: Value, key: str) -> Meaning:
        """A member that neither the type nor its ancestors have."""
        return ABSENT

    def may_have(self, ancestor: Object, key: str) -> bool:
        """Whether this ancestor may have the member unseen, and so hide that of a later ancestor."""
        return False

    def member(self, owner: Value, key: str) -> Meaning:
        if owner is None:
            return None
        found = self.find(owner, key)
        if found is ABSENT:
            for ancestor in self.lineage(owner):
                if ancestor.shape.is_foreign:
                    return self.foreign_member(ancestor, key)
        return found

    def foreign_member(self, owner: Object, key: str) -> Meaning:
        return self.outside(f"{owner.shape.name}.{key.lstrip(':.')}" if owner.is_static else "")

    def find(self, owner: Value, key: str) -> Meaning:
        self.trace.append(key)
        if isinstance(owner, Namespace):
            found = self.in_namespace(owner, key, set())
            return self.submodule(owner, key) if found is ABSENT else found
        if isinstance(owner, Alias):
            return self.member(self.applied(owner, (), {}), key)
        if isinstance(owner, Either):
            return combined(Either, [self.member(plain(part), key) for part in owner.parts])
        if isinstance(owner, All):
            for part in map(plain, owner.parts):
                if isinstance(part, Namespace | Either) and (found := self.find(part, key)) is not ABSENT:
                    return found
        found = self._inherited(owner, key)
        return self.fall_back(owner, key) if found is ABSENT else found

    def _inherited(self, owner: Value, key: str) -> Meaning:
        is_static = isinstance(owner, Object) and owner.is_static
        this = Object(owner.shape, owner.arguments, False, owner.size) if isinstance(owner, Object) else owner
        candidates: list[Meaning] = []
        is_hidden = False
        for ancestor in self.lineage(this):
            found = self.declared(ancestor, key, this)
            if found is ABSENT:
                is_hidden = is_hidden or self.may_have(ancestor, key)
                continue
            if is_hidden and not ancestor.shape.is_foreign:
                return None
            candidates.append(_unbound(known(found)) if is_static else found)
            # A field that is set with no type may have been given one by an ancestor.
            if found is not None and not (self.overloads_are_inherited and key.endswith("(")):
                break
        return combined(All, candidates)

    def declared(self, owner: Object, key: str, this: Value, trait: Shape | None = None) -> Meaning:
        """A member that this very type has or, with `trait`, has for that trait."""
        shape = owner.shape
        if shape.file and key in shape.names and not trait:
            found = self.meaning(shape.file, shape.names[key])
            return self._bound(found, self.bindings_of(owner, this))
        own: list[Meaning] = []
        for_traits: list[Meaning] = []
        for extension in shape.extensions:
            if key not in extension.names or (bindings := self.extended(extension, owner)) is None:
                continue
            if not trait or self.seen_as(self.value(extension.file, extension.trait), trait):
                found = self._bound(self.meaning(extension.file, extension.names[key]), bindings)
                (for_traits if extension.trait else own).append(found)
        return combined(All, own or for_traits) if own or for_traits else ABSENT

    def _bound(self, found: Meaning, bindings: Bindings) -> Meaning:
        return found if found is ABSENT else self.substituted(known(found), bindings)

    def through(self, trait: Value, key: str, subject: Value) -> Meaning:
        """`Trait::method(subject)` is the subject's own method, where its type is known."""
        self.trace.append(key)
        if isinstance(trait, Object) and (trait.shape.is_interface or not trait.shape.file):
            if isinstance(subject, Object):
                found = self.declared(subject, key, subject, trait.shape)
                if found is not ABSENT:
                    return _unbound(known(found))
            if trait.shape.is_interface and subject is not None:
                found = self.declared(self.seen_as(subject, trait.shape) or trait, key, subject)
                return _unbound(known(found))
        return self.member(trait, key)


def _unbound(value: Value) -> Value:
    if isinstance(value, Named):
        return Named(value.node, _unbound(value.value))
    if isinstance(value, All):
        return All(tuple(map(_unbound, value.parts)))
    if isinstance(value, Function) and value.signature.flags & METHOD:
        return value._replace(is_unbound=True)
    return value
