"""Types: their arguments, their ancestors, and what a variable stands for in one use."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

from stilltrue.codebase.edges.resolving.scopes import Scopes
from stilltrue.codebase.edges.resolving.values import (
    Alias,
    All,
    Bindings,
    Either,
    Extension,
    File,
    Function,
    Named,
    Object,
    Shape,
    Value,
    Variable,
    combined,
    known,
    object_of,
    plain,
)

_MOST_ANCESTORS = 60


class Generics(Scopes):
    def either(self, values: Iterable[Value]) -> Value:
        return known(combined(Either, values))

    def variables(self, file: File, terms: Iterable[int]) -> tuple[Variable, ...]:
        return tuple(dict.fromkeys(v for v in self.values(file, terms) if isinstance(v, Variable)))

    def applied(self, generic: Value, given: Sequence[Value], by_name: dict[str, Value]) -> Value:
        """`Map<K, V>`, from `Map`. What is not given takes its default."""

        def bind(variables: Sequence[Variable]) -> Bindings:
            bindings: Bindings = dict(zip(variables, given, strict=False))
            for each in variables[len(given) :]:
                default = self.substituted(self.value(each.file, each.default), bindings)
                bindings[each] = by_name.get(each.name, default)
            return bindings

        if isinstance(generic, Named):
            return Named(generic.node, self.applied(generic.value, given, by_name))
        if isinstance(generic, Object):
            shape = generic.shape
            return object_of(shape, bind(shape.variables).values() if shape.variables else given, True)
        if isinstance(generic, Alias):
            bindings = bind(self.variables(generic.file, generic.variables))
            return self.static(self.substituted(self.value(generic.file, generic.target), bindings))
        if isinstance(generic, Function):
            pairs = zip(self.variables(generic.file, generic.signature.variables), given, strict=False)
            return generic._replace(bindings=(*generic.bindings, *pairs))
        if isinstance(generic, Either | All):
            return type(generic)(tuple([self.applied(part, given, by_name) for part in generic.parts]))
        return generic

    def instance(self, kind: Value) -> Value:
        kind = plain(kind)
        if isinstance(kind, Alias) or (
            isinstance(kind, Object) and kind.shape.variables and not kind.arguments
        ):
            kind = self.applied(kind, (), {})
        if isinstance(kind, Either | All):
            return known(combined(type(kind), [self.instance(part) for part in kind.parts]))
        return Object(kind.shape, kind.arguments, False, kind.size) if isinstance(kind, Object) else kind

    def static(self, value: Value) -> Value:
        return Object(value.shape, value.arguments, True, value.size) if isinstance(value, Object) else value

    def substituted(self, value: Value, bindings: Bindings) -> Value:
        if value is None or not bindings:
            return value
        if isinstance(value, Variable):
            return bindings.get(value, value)
        if isinstance(value, Named):
            return Named(value.node, self.substituted(value.value, bindings))
        if isinstance(value, Object) and value.arguments:
            arguments = [self.substituted(argument, bindings) for argument in value.arguments]
            return object_of(value.shape, arguments, value.is_static)
        if isinstance(value, Function):
            own = {variable: self.substituted(bound, bindings) for variable, bound in value.bindings}
            return Function(value.file, value.signature, tuple((bindings | own).items()), value.is_unbound)
        if isinstance(value, Either | All):
            return known(combined(type(value), [self.substituted(part, bindings) for part in value.parts]))
        return value

    def bindings_of(self, owner: Object, this: Value) -> Bindings:
        shape = owner.shape
        bindings: Bindings = dict(zip_longest(shape.variables, owner.arguments[: len(shape.variables)]))
        if shape.this:
            bindings[shape.this] = this
        return bindings

    def extended(self, extension: Extension, owner: Value) -> Bindings | None:
        """What the extension's variables are for this value, or None if it is for other type arguments."""
        bindings: Bindings = {}
        self.trace.append(extension.trace)
        return bindings if self._matches(extension.target, owner, bindings) else None

    def _matches(self, pattern: Value, value: Value, bindings: Bindings) -> bool:
        if isinstance(pattern, Variable):
            bindings[pattern] = value
        if not isinstance(pattern, Object):
            return True
        if isinstance(value, Object) and value.shape is not pattern.shape:
            return False
        given = value.arguments if isinstance(value, Object) else ()
        return all([self._matches(*pair, bindings) for pair in zip_longest(pattern.arguments, given)])  # noqa: C419

    @cached_property
    def _lineages(self) -> dict[Value, tuple[list[Object], int]]:
        return {}

    def lineage(self, value: Value) -> list[Object]:
        """Where its members are looked for, in order. A shared ancestor comes after all its heirs."""
        if found := self._lineages.get(value):
            self.trace.append(found[1])
            return found[0]
        own = [value] if isinstance(value, Object) else []
        found = self.shared((value,), own[0].shape.name if own else "", own, self._climb, value, own)
        if (value,) not in self.unsettled:
            self._lineages[value] = found
        return found[0]

    def _climb(self, value: Value, own: list[Object]) -> list[Object]:
        # `class A<T> extends A<T[]>` would never end.
        climbed = value.shape if isinstance(value, Object) else value
        if climbed in self._climbing or len(self._climbing) >= _MOST_ANCESTORS:
            self.cuts += 1
            return own
        line: dict[Shape, Object] = {}
        self._climbing.append(climbed)
        for parent in self.parents(value):
            for ancestor in self.lineage(parent):
                line[ancestor.shape] = line.pop(ancestor.shape, ancestor)
        self._climbing.pop()
        return own + [each for each in line.values() if each not in own]

    @cached_property
    def _climbing(self) -> list[Value | Shape]:
        return []

    def parents(self, value: Value) -> Iterator[Value]:
        if isinstance(value, Variable):
            yield from self.values(value.file, value.bounds)
        elif isinstance(value, All):
            yield from map(plain, value.parts)
        elif isinstance(value, Object):
            shape = value.shape
            if shape.file and shape.bases:
                bindings = self.bindings_of(value, None)
                yield from [self.substituted(base, bindings) for base in self.values(shape.file, shape.bases)]
            for extension in shape.extensions:
                if extension.trait and (own := self.extended(extension, value)) is not None:
                    yield self.substituted(self.value(extension.file, extension.trait), own)

    def seen_as(self, value: Value, shape: Shape) -> Object | None:
        return next((ancestor for ancestor in self.lineage(value) if ancestor.shape is shape), None)
