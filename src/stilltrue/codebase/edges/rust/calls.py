"""Calls of functions and methods."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN
from stilltrue.codebase.edges.reading import parts, reads, word
from stilltrue.codebase.edges.rust.types import Types, name_of

if TYPE_CHECKING:
    from tree_sitter import Node


class Calls(Types):
    def begin(self) -> None:
        super().begin()
        self.learners: set[int] = set()

    def learn(self, variable: int, from_first: Callable[[int], int]) -> None:
        """`let mut all = Vec::new()` has the rest of its type from what is put into it."""
        if variable in self.learners and len(known := self.facts.terms[variable][1]) < 3:
            self.facts.terms[variable] = f.EITHER, (*known, from_first(known[0]))

    @reads("generic_function")
    def _turbofish(self, node: Node) -> int:
        return self.with_arguments(self.field(node, "function"), node)

    @reads("call_expression")
    def _call(self, node: Node) -> int:
        expected, children = self.take_expected(), node.children
        if len(children) > 2 and children[1].is_error:  # a macro's own syntax, such as `name: (a, b)`
            return self.last(node)
        turbofish = children[0] if children[0].type == "generic_function" else None
        function, given = turbofish.children[0] if turbofish else children[0], parts(children[-1])
        if function.type == "field_expression":
            return self._method_call(function, turbofish, given, expected)
        owner, name = function.child_by_field_name("path"), function.child_by_field_name("name") or function
        own, callee = name_of(name), self._applied(self.read(function), turbofish)
        wraps = own in ("Ok", "Some") or (own == "new" and given and given[0].type == "closure_expression")
        if expected and wraps and len(given) == 1:
            # In `Ok(…)` and `Box::new(|x| …)`, what is expected of the whole says what its content is.
            wanted = self.several(f.FIRST, (self.term(f.PARAMETER, callee, 0, ()), self.content(expected)))
            arguments: tuple[int, ...] = (self.expecting(wanted, given[0]),)
        else:
            arguments = self.arguments(callee, given)
        if owner and (through := self._through(owner, own, arguments, expected)):
            callee = self._applied(through, turbofish)
        result = self.call(callee, arguments, name)
        if owner and own == "clone" and arguments:
            return arguments[0]
        return self.several(f.FIRST, (result, expected)) if own == "default" else result

    def _method_call(self, function: Node, turbofish: Node | None, given: list[Node], expected: int) -> int:
        receiver, name = self.read(function.children[0]), function.children[-1]
        own = name_of(name)
        callee = self._applied(self.member(receiver, own), turbofish)
        if own == "collect" and callee and expected and not turbofish:
            callee = self.term(f.APPLY, callee, (expected,), ())
        arguments = self.arguments(callee, given)
        if own in ("push", "push_back", "insert"):
            self.learn(receiver, lambda empty: self.method(empty, "filled", *arguments))
        result = self.call(callee, arguments, name)
        return self.several(f.FIRST, (result, expected)) if own == "into" else result

    def _applied(self, callee: int, turbofish: Node | None) -> int:
        return self.with_arguments(callee, turbofish) if turbofish else callee

    def _through(self, owner: Node, name: str, arguments: tuple[int, ...], expected: int) -> int:
        """The callee, if the path may name a trait: `Display::fmt(x, f)`, `<T as Default>::default()`."""
        inner, written = owner.named_children[0] if owner.type == "bracketed_type" else None, word(owner)
        if inner and inner.type == "qualified_type":
            trait, subject = self.path(inner.child_by_field_name("alias")), self.field(inner, "type")
        elif written.rpartition(":")[2][:1].isupper() and written != "Self":
            subject = expected if not arguments or name in ("from", "try_from") else arguments[0]
            trait = subject and self.path(owner)
        else:
            return UNKNOWN
        return subject and self.term(f.THROUGH, trait, name, subject)
