"""Annotations, which are read as the values that they describe."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.narrowing import Narrowing
from stilltrue.codebase.edges.reading import parts, word

if TYPE_CHECKING:
    from tree_sitter import Node

_FIRST_ARGUMENT = (
    "Optional",
    "Annotated",
    "ClassVar",
    "Final",
    "Required",
    "NotRequired",
    "ReadOnly",
    "Awaitable",
    "InitVar",
)
_MOST_QUOTED = 300


def last_name(node: Node | None) -> str:
    """`cast` for `typing.cast`."""
    return word(node).rpartition(".")[2]


class Annotations(Narrowing):
    def begin(self) -> None:
        self.tuples: dict[int, list[int]] = {}

    def annotation(self, node: Node | None) -> int:
        if node is None:
            return UNKNOWN
        kind, inner = node.type, parts(node)
        if kind in ("type", "parenthesized_expression", "expression_statement", "module") and inner:
            return self.annotation(inner[0])
        if kind in ("union_type", "binary_operator", "tuple"):
            return self.several(f.EITHER, map(self.annotation, inner))
        if kind == "subscript":
            return self._generic(inner[0], inner[1:])
        if kind == "generic_type":
            return self._generic(inner[0], parts(inner[-1]))
        if kind == "string" and len(inner) == 3 and len(text := inner[1].text or b"") < _MOST_QUOTED:
            if text.isalnum():
                return self.instance(self.name(text.decode()))
            return self.annotation(self.parsed.parse_text(b"(%s)" % text))
        if kind in ("identifier", "attribute", "member_type"):
            return self.this if last_name(node) == "Self" else self.instance(self._dotted(node))
        return UNKNOWN

    def _dotted(self, node: Node) -> int:
        first, *rest = word(node).split(".")
        term = self.name(first)
        for name in rest:
            term = self.member(term, name)
        return term

    def _generic(self, generic: Node, given: list[Node]) -> int:
        name = last_name(generic)
        if name == "Callable" and len(given) == 2:
            listed = given[0].named_children[0] if given[0].type == "type" else given[0]
            parameters = tuple(map(self.annotation, parts(listed)))
            return self.function(Signature(parameters, self.annotation(given[1])))
        if name == "Literal" or not given:
            return UNKNOWN
        arguments = [self.annotation(each) for each in (given[:1] if name in _FIRST_ARGUMENT else given)]
        if name == "Union":
            return self.several(f.EITHER, arguments)
        if name in _FIRST_ARGUMENT or name == "Coroutine":
            return arguments[-1]
        if name in ("type", "Type"):
            return self.term(f.STATIC, arguments[0])
        if name in ("tuple", "Tuple"):
            return (
                self.standard("list", arguments[0]) if word(given[-1]) == "..." else self.tuple_of(arguments)
            )
        return self.instance(self._dotted(generic), *arguments)

    def tuple_of(self, items: list[int]) -> int:
        self.tuples[term := self.standard("tuple", *items)] = items
        return term

    def method(self, owner: int, name: str, *arguments: int) -> int:
        return self.result_of(self.member(owner, name), *arguments)

    def element(self, collection: int) -> int:
        if (items := self.tuples.get(collection)) is not None:
            return self.several(f.EITHER, items)
        iterator = self.several(
            f.FIRST, [self.method(collection, name) for name in ("__iter__", "__aiter__")]
        )
        return self.several(f.FIRST, [self.method(iterator, name) for name in ("__next__", "__anext__")])

    def type_test(self, condition: Node) -> tuple[Node, int] | None:
        if condition.type == "call" and word(condition.children[0]) == "isinstance":
            given = parts(condition.children[-1])
            if len(given) == 2:
                return given[0], self.annotation(given[1])
        return None
