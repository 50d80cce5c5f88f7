"""For languages in which a test of a variable's type changes what it is from there on."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN
from stilltrue.codebase.edges.reading import Reader, parts, word

if TYPE_CHECKING:
    from tree_sitter import Node

_EXITS = ("return_statement", "raise_statement", "throw_statement", "continue_statement", "break_statement")


class Narrowing(Reader):
    blocks: ClassVar[tuple[str, ...]] = ()

    def type_test(self, condition: Node) -> tuple[Node, int] | None:
        """The tested expression, and a value of the type that it is tested for."""
        raise NotImplementedError

    def assume(self, condition: Node | None, holds: bool) -> None:
        if condition is None or not (inner := parts(condition)):
            return
        operator = word(condition.child_by_field_name("operator"))
        if condition.type == "parenthesized_expression":
            self.assume(inner[-1], holds)
        elif condition.type == "not_operator" or operator == "!":
            self.assume(inner[0], not holds)
        elif operator in (("and", "&&") if holds else ("or", "||")):
            for side in inner:
                self.assume(side, holds)
        elif test := self.type_test(condition):
            subject, kind = test
            self.locals[word(subject)] = kind if holds else self.term(f.WITHOUT, self.quietly(subject), kind)

    def quietly(self, node: Node) -> int:
        """The term of code whose calls have been recorded."""
        count = len(self.facts.calls)
        term = self.read(node)
        del self.facts.calls[count:]
        return term

    def given(self, condition: Node | None, holds: bool, node: Node | None) -> int:
        with self.inside():
            self.assume(condition, holds)
            return self.read(node)

    def branches(self, cases: Iterable[tuple[Node | None, Node | None]]) -> None:
        """Conditions with their bodies. Afterwards a variable is what any branch that goes on has made it."""
        ends: list[dict[str, int]] = []
        for condition, body in cases:
            self.read(condition)
            before, self.locals = self.locals, self.locals.copy()
            self.assume(condition, True)
            self.read(body)
            if not self.exits(body):
                ends.append(self.locals)
            self.locals = before
            self.assume(condition, False)
        self.join(ends)

    def join(self, ends: list[dict[str, int]]) -> None:
        if len(ends) == 1:
            self.locals = ends[0]
        elif ends:
            shared = (key for key in ends[0] if all(key in end for end in ends))
            self.locals = {
                key: self.several(f.EITHER, [end.get(key, UNKNOWN) for end in ends]) for key in shared
            }

    def exits(self, body: Node | None) -> bool:
        while body and body.type in self.blocks:
            body = next(reversed(parts(body)), None)
        return body is not None and body.type in _EXITS
