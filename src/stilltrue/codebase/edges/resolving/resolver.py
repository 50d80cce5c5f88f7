"""The meaning of each kind of term. A language's resolver derives from this one."""

from collections.abc import Iterator
from typing import ClassVar

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import ANY, Lookup, Signature, Term
from stilltrue.codebase.edges.resolving.calls import Calls
from stilltrue.codebase.edges.resolving.values import (
    ABSENT,
    NO_NODE,
    Alias,
    All,
    Either,
    Extension,
    File,
    Function,
    Meaning,
    Named,
    Object,
    Shape,
    Value,
    Variable,
    combined,
    known,
    plain,
)

TUPLE = "tuple"


class Resolver(Calls):
    # Whether a call on a union goes to each of its types. Not where the language narrows them unseen.
    calls_every_branch: ClassVar[bool] = True
    calls_types: ClassVar[bool] = True  # in Go, `T(x)` only converts
    members_of_functions: ClassVar[tuple[str, ...]] = ()  # those that call the function itself

    def prepare(self) -> dict[File, list[list[Lookup]]]:
        """Give each type the members that are written apart from it. Returns what each extension bears on."""
        extended: dict[File, list[list[Lookup]]] = {}
        for file in (self.library, *self.files.values()):
            extended[file] = []
            for target, scope, trait in file.facts.extensions:
                trace, names = self.start_trace(), file.scopes[scope][1]
                extended[file].append(
                    self.extend(Extension(file, self.value(file, target), names, trait, trace))
                )
        self._lineages.clear()
        del extended[self.library]
        return extended

    def extend(self, extension: Extension) -> list[Lookup]:
        target = extension.target
        if isinstance(target, Either | All):
            parts = (extension._replace(target=plain(part)) for part in target.parts)
            return [lookup for part in parts for lookup in self.extend(part)]
        if not isinstance(target, Object):
            return []
        shape = target.shape
        shape.extensions.append(extension)
        place = (shape.file and shape.file.path) or ANY
        return [(place, key) for key in (*extension.names, *[shape.name] * bool(extension.trait))]

    def definition(self, callee: Named) -> int:
        """The node at which a call of this ends."""
        return callee.node

    def overrides(self, method: Named, inherited: Named) -> bool:
        """Where a name is not enough, the two must take as many parameters."""
        counts = {
            len(each.signature.parameters) for one in (method, inherited) for each in self.functions(one)
        }
        return len(counts) == 1 or not self.overloads_are_inherited

    def further_edges(self) -> Iterator[tuple[int, int, str]]:
        """Those that only this language has."""
        return iter(())

    def evaluate(self, file: File, term: Term) -> Meaning:
        operation = term[0]
        if operation == f.MEMBER:
            owner = self.value(file, term[1])
            if isinstance(owner, Function) and term[2] in self.members_of_functions:
                return self.meaning(file, term[1])
            found = self.member(owner, term[2])
            return self._got(found, file) if isinstance(found, Named | All) else found
        if operation == f.NAME:
            return self.look_up(file, term[1], term[2])
        if operation == f.CALL:
            return self.returned(self.value(file, term[1]), file, term[2])
        if operation == f.INSTANCE:
            return self.instance(self.value(file, term[1]))
        if operation == f.NAMED:
            return self._named(file, term[1], self.meaning(file, term[2]))
        if operation == f.FUNCTION:
            return Function(file, Signature._make(term[1:]))
        if operation == f.APPLY:
            by_name = {name: self.value(file, given) for name, given in term[3]}
            return self.applied(known(self.meaning(file, term[1])), self.values(file, term[2]), by_name)
        return self._rarer(file, operation, term)

    def _rarer(self, file: File, operation: int, term: Term) -> Meaning:
        match operation:
            case f.EITHER:
                meanings = [self.meaning(file, part) for part in term[1]]
                return (
                    ABSENT if all(each is ABSENT for each in meanings) else self.either(map(known, meanings))
                )
            case f.ALL:
                return combined(All, [self.meaning(file, part) for part in term[1]])
            case f.FIRST:
                return next((found for part in term[1] if (found := known(self.meaning(file, part)))), None)
            case f.NARROWED:
                declared, given = self.values(file, term[1:])
                is_ours = isinstance(given, Object) and given.shape.node != NO_NODE
                return given if is_ours or declared is None else declared
            case f.WITHOUT:
                return self._without(*self.values(file, term[1:]))
            case f.STATIC:
                return self.static(self.value(file, term[1]))
            case f.ITEM:
                return self._item(self.value(file, term[1]), term[2]) or self.value(file, term[3])
            case f.CONTENT:
                return self._content(self.value(file, term[1]), term[2])
            case f.MODULE:
                return self.locate(file, *term[1:])
            case f.SCOPE:
                return self.module(file, term[1]).value
            case f.TYPE:
                return Object(self.shape(file, term), (), True)
            case f.ALIAS:
                return Alias(file, term[1], term[2])
            case f.VARIABLE:
                return Variable(file, *term[1:])
            case f.PARAMETER:
                return self.expected(self.value(file, term[1]), term[2], file, term[3])
            case f.PAYLOAD:
                return self.payload(self.value(file, term[1]), term[2], self.value(file, term[3]))
            case f.THROUGH:
                return self.through(self.value(file, term[1]), term[2], self.value(file, term[3]))
        return None

    def shape(self, file: File, term: Term) -> Shape:
        _, name, symbol, members, variables, this, bases, is_interface = term
        names, node = file.scopes[members][1], file.node_of(symbol)
        own = next(iter(self.variables(file, [this])), None)
        return Shape(name, file, node, names, self.variables(file, variables), own, bases, is_interface)

    def _named(self, file: File, symbol: int, meaning: Meaning) -> Meaning:
        """`a = b` is only another name for a function, a type or a module."""
        value = plain(meaning)
        if file.node == NO_NODE:
            return value
        if isinstance(value, Object):
            is_alias = value.is_static and (isinstance(meaning, Named) or value.shape.is_foreign)
        else:
            is_alias = isinstance(meaning, Named) or (
                isinstance(value, Function) and value.file is self.library
            )
        return meaning if is_alias else Named(file.node_of(symbol), value)

    def _got(self, found: Named | All, file: File) -> Value:
        """A getter stands for its result."""
        first = found.parts[0] if isinstance(found, All) else found
        getter = plain(first)
        if isinstance(first, Named) and isinstance(getter, Function) and getter.signature.flags & f.GETTER:
            return Named(first.node, self.returned(getter, file, ()))
        return found

    def _without(self, whole: Value, excluded: Value) -> Value:
        if not isinstance(whole, Either):
            return whole
        kinds = excluded.parts if isinstance(excluded, Either) else [excluded]
        shapes = {kind.shape for kind in kinds if isinstance(kind, Object)}
        return self.either(part for part in whole.parts if not any(self.seen_as(part, s) for s in shapes))

    def _item(self, whole: Value, position: int) -> Value:
        if isinstance(whole, Either):
            return self.either([self._item(plain(part), position) for part in whole.parts])
        if isinstance(whole, Object) and whole.shape.name == TUPLE and position < len(whole.arguments):
            return whole.arguments[position]
        return None

    def _content(self, whole: Value, wrapper: str) -> Value:
        if isinstance(whole, Either):
            return self.either([self._content(plain(part), wrapper) for part in whole.parts])
        for ancestor in self.lineage(whole):
            if ancestor.shape.name == wrapper or not wrapper:
                return next(iter(ancestor.arguments), None)
        return whole if wrapper else None
