"""The code inside a function."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.reading import parts, reads, word
from stilltrue.codebase.edges.rust.calls import Calls
from stilltrue.codebase.edges.rust.types import name_of
from stilltrue.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

_EMPTY = regex(r"|None|vec!\[\]|\w*(?:Vec|Deque|Map|Set)::(?:new\(\)|default\(\)|with_capacity\(.*\))")
_ITEMS = {
    f"{kind}_item" for kind in ("function", "struct", "enum", "type", "const", "static", "mod", "trait")
}
_ITEMS |= {"use_declaration", "macro_definition"}


class Expressions(Calls):
    contextual = frozenset({"closure_expression", "call_expression", "block", "reference_expression"})

    @reads("identifier self")
    def _variable(self, node: Node) -> int:
        return self.name(name_of(node))

    @reads("scoped_identifier")
    def _constant(self, node: Node) -> int:
        return self.path(node, "")

    @reads("string_literal raw_string_literal")
    def _string(self, node: Node) -> int:
        is_bytes = (node.text or b"").startswith(b"b")
        return self.standard(":slice", self.standard(":u8")) if is_bytes else self.standard(":str")

    @reads("field_expression")
    def _field(self, node: Node) -> int:
        owner, name = self.field(node, "value"), name_of(node.child_by_field_name("field"))
        member = self.member(owner, f".{name}")
        return self.term(f.ITEM, owner, int(name), member) if owner and name.isdecimal() else member

    @reads("index_expression")
    def _index(self, node: Node) -> int:
        owner, index = self.read(node.children[0]), parts(node)[-1]
        self.read(index)
        return self.method(owner, "range" if index.type == "range_expression" else "index")

    @reads("try_expression")
    def _try(self, node: Node) -> int:
        return self.content(self.read(node.children[0]))

    @reads("await_expression")
    def _await(self, node: Node) -> int:
        future = self.read(node.children[0])
        return self.several(f.FIRST, (self.method(future, "awaited"), future))

    @reads("reference_expression")
    def _reference(self, node: Node) -> int:
        return self.expecting(self.take_expected(), node.child_by_field_name("value"))

    @reads("unary_expression")
    def _unary(self, node: Node) -> int:
        value = self.last(node)
        if node.children[0].type != "*":
            return UNKNOWN
        if not value or node.children[-1].type == "self":
            return value
        return self.several(f.FIRST, (self.method(value, "deref"), self.term(f.CONTENT, value, "pointer")))

    @reads("parenthesized_expression unsafe_block async_block const_block else_clause type_cast_expression")
    def _last(self, node: Node) -> int:
        return self.last(node)

    @reads("array_expression")
    def _array(self, node: Node) -> int:
        return self.standard(":slice", *self.read_all(node)[:1])

    @reads("struct_expression")
    def _struct(self, node: Node) -> int:
        named = self.path(node.child_by_field_name("name"))
        made = self.result_of(named)
        for each in parts(node.child_by_field_name("body")):
            if value := each.child_by_field_name("value"):
                name = name_of(each.child_by_field_name("field"))
                wanted = self.term(f.PAYLOAD, named, name, made) if value.type in self.contextual else UNKNOWN
                self.expecting(wanted, value)
            elif each.type == "base_field_initializer":
                self.expecting(made, parts(each)[0])
        return made

    @reads("closure_expression")
    def _closure(self, node: Node) -> int:
        expected = self.take_expected()
        given = node.child_by_field_name("parameters")
        patterns = [each for each in given.children if each.is_named or each.type == "_"] if given else []
        with self.inside():
            for at, each in enumerate(patterns):
                offered = expected and self.term(f.PARAMETER, expected, at, ())
                if each.type == "parameter":
                    declared = self.several(f.FIRST, (self.field(each, "type"), offered))
                    self.match(each.child_by_field_name("pattern"), declared)
                else:
                    self.match(each, offered)
            declared = self.field(node, "return_type")
            returned = self.body(node.child_by_field_name("body"), declared)
        return self.function(Signature((UNKNOWN,) * len(patterns), declared or returned, flags=f.CLOSURE))

    @reads("block")
    def _block(self, node: Node) -> int:
        expected, statements = self.take_expected(), parts(node)
        has_items = not _ITEMS.isdisjoint([statement.type for statement in statements])
        with self.inside(scope=self.new_scope(self.scope) if has_items else None):
            for statement in statements[:-1]:
                self.read(statement)
            return self.expecting(expected, statements[-1] if statements else None)

    @reads("expression_statement")
    def _statement(self, node: Node) -> int:
        value = self.read(node.children[0])
        return UNKNOWN if node.child_count > 1 else value

    @reads("let_declaration let_condition")
    def _let(self, node: Node) -> None:
        declared = self.field(node, "type")
        value = self.expecting(declared, node.child_by_field_name("value"))
        self.field(node, "alternative")
        has_blank = declared and re.search(r"\b_\b", word(node.child_by_field_name("type")))
        whole = self.several(f.EITHER, (declared, value)) if has_blank else declared or value
        if not declared and _EMPTY.fullmatch(word(node.child_by_field_name("value"))):
            self.learners.add(whole := self.fresh(f.EITHER, (whole,)))
        self.match(node.child_by_field_name("pattern"), whole)

    @reads("assignment_expression")
    def _assignment(self, node: Node) -> None:
        target = node.children[0]
        held = self.read(target)
        value = self.expecting(held, node.child_by_field_name("right"))
        if target.type == "identifier":
            self.learn(held, lambda _: value)

    @reads("return_expression")
    def _return(self, node: Node) -> None:
        self.returns += [self.expecting(self.result, value) for value in parts(node)]

    @reads("if_expression while_expression")
    def _if(self, node: Node) -> int:
        with self.inside():
            self.field(node, "condition")
            then = self.field(node, "consequence") or self.field(node, "body")
        return self.several(f.EITHER, (then, self.field(node, "alternative")))

    @reads("for_expression")
    def _for(self, node: Node) -> None:
        with self.inside():
            self.match(node.child_by_field_name("pattern"), self.element(self.field(node, "value")))
            self.field(node, "body")

    @reads("match_expression")
    def _match(self, node: Node) -> int:
        value, results = self.field(node, "value"), []
        for arm in parts(node.child_by_field_name("body")):
            with self.inside():
                if head := arm.child_by_field_name("pattern"):
                    self.match(head.child(0), value)
                    self.field(head, "condition")
                results.append(self.field(arm, "value"))
        return self.several(f.EITHER, results[:8])
