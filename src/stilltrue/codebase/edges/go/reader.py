"""Functions and the code in them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN
from stilltrue.codebase.edges.go.types import Types
from stilltrue.codebase.edges.reading import parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node


class GoCode(Types):
    @reads("function_declaration method_declaration")
    def _function(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        with self.inside(name, self.new_scope(self.scope)):
            receivers = self.parameters(node.child_by_field_name("receiver"))
            function = self.named(name, self.signature(node, f.METHOD if receivers else 0))
        for receiver, _ in receivers:
            self.bind(word(name), function, members := self.new_scope(-1))
            self.facts.extensions.append((receiver, members, UNKNOWN))
        if not receivers:
            self.declare(name, function)

    @reads("identifier")
    def _variable(self, node: Node) -> int:
        return self.name(word(node))

    @reads("selector_expression")
    def _selector(self, node: Node) -> int:
        return self.member(self.read(node.children[0]), word(node.children[-1]))

    @reads("call_expression")
    def _call(self, node: Node) -> int:
        function = node.children[0]
        callee, arguments = self.read(function), self.read_all(node.child_by_field_name("arguments"))
        if word(function) in ("new", "make", "append"):
            return self.instance(next(iter(arguments), UNKNOWN))
        if function.type == "func_literal":
            return self.result_of(callee)
        if types := node.child_by_field_name("type_arguments"):
            callee = self.term(f.APPLY, callee, self.read_all(types), ())
        return self.call(callee, arguments, function.child_by_field_name("field") or function)

    @reads("composite_literal type_assertion_expression type_conversion_expression")
    def _typed(self, node: Node) -> int:
        self.read(node.child_by_field_name("body") or node.child_by_field_name("operand"))
        return self.field(node, "type")

    @reads("unary_expression")
    def _unary(self, node: Node) -> int:
        value = self.field(node, "operand")
        return self.member(value, "value") if node.children[0].type == "<-" else value

    @reads("index_expression slice_expression")
    def _index(self, node: Node) -> int:
        owner = self.read_all(node)[0]
        return owner if node.type == "slice_expression" else self.member(owner, "value")

    @reads("short_var_declaration receive_statement range_clause")
    def _assignment(self, node: Node) -> None:
        right = node.child_by_field_name("right")
        values = self.read_all(right) if right and right.type == "expression_list" else (self.read(right),)
        if node.type == "range_clause":
            values = self.member(values[0], "key"), self.member(values[0], "value")
        if any(child.type == ":=" for child in node.children):
            self._assign(parts(node.child_by_field_name("left")), values)

    @reads("var_spec const_spec")
    def _variables(self, node: Node) -> None:
        names = [name for name in node.children_by_field_name("name") if name.is_named]
        with self.inside(next(iter(names), None)):
            values = self.read_all(node.child_by_field_name("value"))
        self._assign(names, (declared,) * len(names) if (declared := self.field(node, "type")) else values)

    def _assign(self, names: list[Node], values: tuple[int, ...]) -> None:
        whole = next(iter(values), UNKNOWN)
        for at, name in enumerate(names):
            # After a look-up or an assertion, the second is only whether it worked.
            value = (
                values[at] if len(values) == len(names) else self.term(f.ITEM, whole, at, whole * (at == 0))
            )
            self.declare(name, self.named(name, value))

    @reads("block if_statement for_statement expression_switch_statement expression_case communication_case")
    def _block(self, node: Node) -> None:
        with self.inside():
            self.read_all(node)

    @reads("type_switch_statement")
    def _type_switch(self, node: Node) -> None:
        with self.inside():
            self.field(node, "initializer")
            value, alias = self.field(node, "value"), word(node.child_by_field_name("alias"))
            for case in (each for each in parts(node) if each.type.endswith("_case")):
                with self.inside():
                    types = case.children_by_field_name("type")
                    self.locals[alias] = self.read(types[0]) if len(types) == 1 else value
                    self.read_all(case)


READER = GoCode
