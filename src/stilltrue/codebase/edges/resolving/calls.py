"""Calls: which function is meant, what it expects and what it returns."""

from collections.abc import Sequence
from typing import ClassVar

from stilltrue.codebase.edges.facts import VARIADIC
from stilltrue.codebase.edges.resolving.members import Members
from stilltrue.codebase.edges.resolving.values import (
    All,
    Bindings,
    Either,
    File,
    Function,
    Object,
    Value,
    Variable,
    known,
    object_of,
    plain,
)

_MOST_STEPS = 6


class Calls(Members):
    constructor: ClassVar[str] = ""  # the key of the member that runs when a type is called
    call_operator: ClassVar[str] = "()"

    def functions(self, callee: Value, steps: int = 0) -> list[Function]:
        """The signatures by which this can be called."""
        callee = plain(callee)
        if isinstance(callee, Function):
            return [callee]
        if callee is None or steps > _MOST_STEPS:
            return []
        if isinstance(callee, Either | All):
            inner: Sequence[Value] = callee.parts
        elif isinstance(callee, Variable):
            inner = self.values(callee.file, callee.bounds)
        elif isinstance(callee, Object) and callee.is_static:
            inner = [known(self.find(self.instance(callee), self.constructor))]
        else:
            inner = [known(self.find(callee, self.call_operator))]
        return [function for each in inner for function in self.functions(each, steps + 1)]

    def accepts(self, function: Function, file: File, arguments: Sequence[int]) -> bool:
        """False only if it is sure that these arguments are for another overload."""
        signature = function.signature
        arguments = arguments[function.is_unbound :]
        most = len(arguments) if signature.flags & VARIADIC else len(signature.parameters)
        if not signature.required <= len(arguments) <= most:
            return False
        for parameter, argument in zip(signature.parameters, arguments, strict=False):
            wanted = self.value(function.file, parameter)
            if isinstance(wanted, Object) and self.excludes(wanted, self.value(file, argument)):
                return False
        return True

    def excludes(self, wanted: Object, given: Value) -> bool:
        if not isinstance(given, Object) or self.seen_as(given, wanted.shape):
            return False
        # Types from outside may be related in ways that cannot be seen here.
        return not wanted.shape.is_foreign or not any(each.shape.is_foreign for each in self.lineage(given))

    def fitting(self, callee: Value, file: File, arguments: Sequence[int]) -> list[Function]:
        functions = self.functions(callee)
        if len(functions) < 2:
            return functions
        return [function for function in functions if self.accepts(function, file, arguments)] or functions

    def returned(self, callee: Value, file: File, arguments: Sequence[int]) -> Value:
        callee = plain(callee)
        if isinstance(callee, Either):
            return self.either([self.returned(part, file, arguments) for part in callee.parts])
        if isinstance(callee, Object) and callee.is_static:
            return self._constructed(callee, file, arguments)
        results = []
        for function in self.fitting(callee, file, arguments):
            result = self.value(function.file, function.signature.result)
            if result is not None and not (isinstance(result, Object) and not result.arguments):
                result = self.substituted(result, self.inferred(function, file, arguments))
            results.append(result)
        return results[0] if len(results) == 1 else self.either(results)

    def _constructed(self, kind: Object, file: File, arguments: Sequence[int]) -> Value:
        if not kind.shape.file and not kind.shape.extensions:
            return None
        if kind.shape.variables and not kind.arguments:
            for function in self.fitting(kind, file, arguments)[:1]:
                bindings = self.inferred(function, file, arguments)
                return object_of(kind.shape, map(bindings.get, kind.shape.variables))
        return self.instance(kind)

    def inferred(self, function: Function, file: File, arguments: Sequence[int]) -> Bindings:
        """What the function's variables are in this call."""
        signature = function.signature
        bindings: Bindings = dict.fromkeys(self.variables(function.file, signature.variables))
        bindings.update(function.bindings)
        for parameter, argument in zip(signature.parameters, arguments[function.is_unbound :], strict=False):
            wanted = self.value(function.file, parameter)
            if wanted is not None and not (isinstance(wanted, Object) and not wanted.arguments):
                self.unify(wanted, self.value(file, argument), bindings)
        return bindings

    def unify(self, wanted: Value, given: Value, bindings: Bindings, steps: int = 0) -> None:
        given = plain(given)
        if given is None or steps > _MOST_STEPS:
            return
        if isinstance(wanted, Variable):
            if bindings.get(wanted) is None:
                bindings[wanted] = given
                for bound in self.values(wanted.file, wanted.bounds):
                    self.unify(bound, given, bindings, steps + 1)
        elif isinstance(wanted, Either | All):
            # `T | Promise<T>` is first tried as the promise.
            for part in sorted(wanted.parts, key=lambda part: isinstance(part, Variable)):
                self.unify(part, given, bindings, steps + 1)
        elif isinstance(wanted, Function):
            result = self.substituted(self.value(wanted.file, wanted.signature.result), dict(wanted.bindings))
            if result is not None:
                self.unify(result, self.returned(given, wanted.file, ()), bindings, steps + 1)
        elif isinstance(wanted, Object) and wanted.arguments and (same := self.seen_as(given, wanted.shape)):
            for pair in zip(wanted.arguments, same.arguments, strict=False):
                self.unify(*pair, bindings, steps + 1)

    def parameter(self, function: Function, which: int | str, bindings: Bindings) -> Value:
        signature = function.signature
        if isinstance(which, str):
            which = signature.names.index(which) if which in signature.names else -1
        else:
            which -= function.is_unbound
        if signature.flags & VARIADIC:
            which = min(which, len(signature.parameters) - 1)
        if not 0 <= which < len(signature.parameters):
            return None
        declared = self.value(function.file, signature.parameters[which])
        if isinstance(declared, Variable) and bindings.get(declared) is None:
            declared = next(iter(self.functions(declared)), declared)  # as in `F: Fn(T)`
        return self.substituted(declared, bindings)

    def expected(self, callee: Value, which: int | str, file: File, before: Sequence[int]) -> Value:
        functions = self.functions(callee)[:_MOST_STEPS]
        return self.either(
            [self.parameter(each, which, self.inferred(each, file, before)) for each in functions]
        )

    def payload(self, constructor: Value, which: int | str, whole: Value) -> Value:
        if not isinstance(constructor, Function):
            return None if isinstance(which, int) else plain(self.member(whole, f".{which}"))
        bindings = self.inferred(constructor, constructor.file, ())
        self.unify(self.value(constructor.file, constructor.signature.result), whole, bindings)
        return self.parameter(constructor, which, bindings)
