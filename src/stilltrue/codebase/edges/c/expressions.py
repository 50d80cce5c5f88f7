"""Types and expressions. A pointer, a reference or an array is read as what it leads to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN
from stilltrue.codebase.edges.reading import Reader, parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node

_TEMPLATES = ("template_type", "template_function", "template_method")


def own_name(node: Node) -> Node:
    """`f` of `a::b<T>::f<U>` and of `a->f`."""
    while inner := node.child_by_field_name("field") or node.child_by_field_name("name"):
        node = inner
    return node


class Expressions(Reader):
    def path(self, node: Node | None, space: str, owner: int | None = None) -> int:
        """`space` starts the key of its last name."""
        if node is None:
            return UNKNOWN
        if node.type == "qualified_identifier":
            scope = node.child_by_field_name("scope")
            outer = self.path(scope, ":", owner) if scope else self.term(f.MODULE, "namespace", "")
            return self.path(node.child_by_field_name("name"), space, outer)
        if node.type in _TEMPLATES:
            generic = self.path(node.child_by_field_name("name"), space, owner)
            return self.term(f.APPLY, generic, self.read_all(node.child_by_field_name("arguments")), ())
        return self.name(space + word(node)) if owner is None else self.member(owner, space + word(node))

    def type_of(self, node: Node | None) -> int:
        is_path = node and node.type in ("type_identifier", "qualified_identifier", "template_type")
        return self.instance(self.path(node, ":")) if is_path else self.read(node)

    @reads("type_descriptor")
    def _descriptor(self, node: Node) -> int:
        return self.type_of(node.child_by_field_name("type"))

    @reads("identifier qualified_identifier template_function")
    def _variable(self, node: Node) -> int:
        return self.path(node, "")

    @reads("this")
    def _this(self, node: Node) -> int:
        return self.this

    @reads("field_expression")
    def _field(self, node: Node) -> int:
        owner = self.field(node, "argument")
        if word(node.child_by_field_name("operator")) == "->":
            owner = self._operated(owner, "operator->")
        return self.path(node.child_by_field_name("field"), "", owner)

    def _operated(self, owner: int, operator: str) -> int:
        return self.several(f.FIRST, (self.result_of(self.member(owner, operator)), owner))

    @reads("subscript_expression pointer_expression")
    def _element(self, node: Node) -> int:
        owner = next(iter(self.read_all(node)), UNKNOWN)
        if node.children[0].type == "&":
            return owner
        return self._operated(owner, "operator[]" if node.type == "subscript_expression" else "operator->")

    @reads("parenthesized_expression")
    def _inner(self, node: Node) -> int:
        return self.last(node)

    @reads("cast_expression")
    def _cast(self, node: Node) -> int:
        self.field(node, "value")
        return self.field(node, "type")

    @reads("call_expression")
    def _call(self, node: Node) -> int:
        function, arguments = node.children[0], self.read_all(node.child_by_field_name("arguments"))
        name, callee = own_name(function), self.read(function)
        if function.type == "template_function" and word(name).endswith("_cast"):
            return self.last(function.children[-1])
        if function.type in ("identifier", "qualified_identifier") and word(name) not in self.locals:
            callee = self.several(f.FIRST, (callee, self.path(function, ":")))
        return self.call(callee, arguments, name)

    @reads("new_expression")
    def _new(self, node: Node) -> int:
        return self.construct(node.child_by_field_name("type"), node.child_by_field_name("arguments"))

    def construct(self, written: Node | None, arguments: Node | None) -> int:
        made, given = self.type_of(written), self.read_all(arguments)
        if made and written and arguments:
            self.call(self.term(f.STATIC, made), given, own_name(written))
        return made

    @reads("compound_statement for_statement if_statement while_statement catch_clause")
    def _block(self, node: Node) -> None:
        with self.inside():
            for each in parts(node):
                self.read(each)
