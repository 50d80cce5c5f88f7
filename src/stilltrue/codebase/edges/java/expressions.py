"""Types and expressions. A method's key ends in `(`, as a field may have its name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.reading import Reader, parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node


class Expressions(Reader):
    contextual = frozenset({"lambda_expression"})
    parent = UNKNOWN  # what `super` is

    @reads("type_identifier scoped_type_identifier")
    def _named_type(self, node: Node) -> int:
        first, *rest = word(node).split(".")
        kind = self.term(f.MODULE, word(node)) if rest and first.islower() else self.name(f":{first}")
        for name in () if first.islower() else rest:
            kind = self.member(kind, f":{name}")
        return self.instance(kind)

    @reads("generic_type")
    def _generic_type(self, node: Node) -> int:
        return self.instance(
            self.term(f.STATIC, self.read(node.children[0])), *self.read_all(node.children[-1])
        )

    @reads("array_type")
    def _array_type(self, node: Node) -> int:
        return self.standard(":Array", self.field(node, "element"))

    @reads("wildcard annotated_type parenthesized_expression superclass")
    def _inner(self, node: Node) -> int:
        return self.last(node)

    @reads("identifier")
    def _variable(self, node: Node) -> int:
        name = word(node)
        return (
            self.locals[name]
            if name in self.locals
            else self.several(f.FIRST, map(self.name, (name, f":{name}")))
        )

    @reads("string_literal")
    def _string(self, node: Node) -> int:
        return self.standard(":String")

    @reads("this")
    def _this(self, node: Node) -> int:
        return self.this

    @reads("super")
    def _super(self, node: Node) -> int:
        return self.parent

    @reads("field_access")
    def _field(self, node: Node) -> int:
        owner, name = self.field(node, "object"), word(node.children[-1])
        if name == "this":
            return self.instance(owner)
        return self.several(f.FIRST, (self.member(owner, name), self.member(owner, f":{name}")))

    @reads("method_invocation")
    def _invocation(self, node: Node) -> int:
        owner, name = node.child_by_field_name("object"), node.child_by_field_name("name") or node
        callee = self.member(self.read(owner), f"{word(name)}(") if owner else self.name(f"{word(name)}(")
        return self.call(callee, self.arguments(callee, parts(node.child_by_field_name("arguments"))), name)

    @reads("explicit_constructor_invocation")
    def _other_constructor(self, node: Node) -> None:
        name = node.child_by_field_name("constructor") or node
        callee = self.member(self.read(name), "<init>")
        self.call(callee, self.arguments(callee, parts(node.child_by_field_name("arguments"))), name)

    @reads("cast_expression")
    def _cast(self, node: Node) -> int:
        self.expecting(kind := self.field(node, "type"), node.child_by_field_name("value"))
        return kind

    @reads("array_access")
    def _index(self, node: Node) -> int:
        return self.member(self.read_all(node)[0], "$element")

    @reads("ternary_expression")
    def _ternary(self, node: Node) -> int:
        return self.several(f.EITHER, self.read_all(node)[1:])

    @reads("lambda_expression")
    def _lambda(self, node: Node) -> int:
        expected, listed = self.take_expected(), node.children[0]
        with self.inside():
            for at, each in enumerate([listed] if listed.type == "identifier" else parts(listed)):
                offered = expected and self.term(f.PARAMETER, expected, at, ())
                self.locals[word(each.child_by_field_name("name") or each)] = (
                    self.field(each, "type") or offered
                )
            return self.function(Signature((), self.body(node.child_by_field_name("body"), UNKNOWN)))

    @reads("local_variable_declaration")
    def _local(self, node: Node) -> None:
        for each in node.children_by_field_name("declarator"):
            self._declare(
                node, each, self.expecting(self.field(node, "type"), each.child_by_field_name("value"))
            )

    @reads("resource formal_parameter catch_formal_parameter instanceof_expression type_pattern")
    def _typed_name(self, node: Node) -> None:
        terms = self.read_all(node)
        if name := node.child_by_field_name("name") or (node.type == "type_pattern" and node.children[-1]):
            declared = self.field(node, "type") or self.field(node, "right") or terms[-2:][0]
            self.locals[word(name)] = (
                terms[-1] if word(node.child_by_field_name("type")) == "var" else declared
            )

    @reads("catch_type")
    def _caught(self, node: Node) -> int:
        return self.last(node) if node.named_child_count == 1 else UNKNOWN

    @reads("enhanced_for_statement")
    def _for(self, node: Node) -> None:
        with self.inside():
            self._declare(node, node, self.member(self.field(node, "value"), "$element"))
            self.field(node, "body")

    def _declare(self, typed: Node, named: Node, value: int) -> None:
        is_inferred = word(typed.child_by_field_name("type")) == "var"
        self.locals[word(named.child_by_field_name("name"))] = (
            value if is_inferred else self.field(typed, "type")
        )

    @reads("block for_statement catch_clause try_with_resources_statement switch_block")
    def _block(self, node: Node) -> None:
        with self.inside():
            self.read_all(node)

    @reads("annotation marker_annotation")
    def _annotation(self, node: Node) -> None:
        pass
