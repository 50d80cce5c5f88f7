"""Expressions and the statements inside a function."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN
from stilltrue.codebase.edges.javascript.objects import FUNCTIONS, Objects
from stilltrue.codebase.edges.javascript.types import ELEMENT, INDEX, key_of
from stilltrue.codebase.edges.reading import parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node


class Expressions(Objects):
    contextual = frozenset({*FUNCTIONS, "object", "array", "parenthesized_expression", "ternary_expression"})

    @reads("identifier")
    def _variable(self, node: Node) -> int:
        return self.name(word(node))

    @reads("this")
    def _this(self, node: Node) -> int:
        return self.this

    @reads("super")
    def _super(self, node: Node) -> int:
        return self.instance(self.parent)

    @reads("string template_string")
    def _string(self, node: Node) -> int:
        if node.type != "string":
            self.read_all(node)
        return self.standard(":String")

    @reads("member_expression")
    def _member(self, node: Node) -> int:
        subject, *_, name = node.children
        owner, key = self.read(subject), word(name)
        if key == "exports" and word(subject) == "module":
            return self.name("exports")
        if key == "prototype":
            return self.instance(owner)
        member = owner and self.call(self.member(owner, key), None, name)
        return self.locals.get(word(node), member) if self.locals else member

    @reads("subscript_expression")
    def _subscript(self, node: Node) -> int:
        owner, index = self.read(node.children[0]), node.child_by_field_name("index")
        self.read(index)
        item = self.member(owner, key_of(index) if index and index.type == "string" else INDEX)
        return self.term(f.ITEM, owner, int(word(index)), item) if owner and word(index).isdecimal() else item

    @reads("call_expression new_expression")
    def _call(self, node: Node) -> int:
        field = node.child_by_field_name
        function, listed = field("function") or field("constructor"), field("arguments")
        if function is None:
            return UNKNOWN
        is_awaited = function.type == "await_expression"  # as the grammar reads `await f<T>()`
        function = parts(function)[-1] if is_awaited else function
        given, name, kind = parts(listed), function, function.type
        if kind == "member_expression":
            subject, *_, name = function.children
            callee = self.member(self.read(subject), word(name))
        elif len(given) == 1 and given[0].type == "string" and word(function) in ("require", "import"):
            self.facts.imports.append(module := self.term(f.MODULE, key_of(given[0]), word(function)))
            return module if word(function) == "require" else self.standard(":Promise", module)
        else:
            callee = self.parent if kind == "super" else self.read(function)
        if callee and (types := field("type_arguments")):
            callee = self.term(f.APPLY, callee, self.read_all(types), ())
        arguments = self.arguments(callee, given)
        if kind == "parenthesized_expression" and parts(function)[-1].type in FUNCTIONS:
            return self.result_of(callee, *arguments)
        if name.text == b"create" and word(function) == "Object.create":
            return self.instance(self.declare_type(None, self.new_scope(-1), (), arguments[:1])[0])
        result = self.call(callee, arguments, name)
        return self.awaited(result) if is_awaited else result

    @reads("jsx_opening_element jsx_self_closing_element")
    def _element(self, node: Node) -> None:
        name, component = node.child_by_field_name("name"), UNKNOWN
        if name and (name.type == "member_expression" or word(name)[:1].isupper()):
            component = self.read(name)
            self.call(component, (UNKNOWN,), name.children[-1] if name.child_count else name)
        for attribute in node.children_by_field_name("attribute"):
            self.read(attribute)

    @reads("decorator")
    def _decorator(self, node: Node) -> None:
        for value in parts(node):
            term = self.read(value)
            if value.type == "identifier":
                self.call(term, (UNKNOWN,), value)

    @reads("arrow_function function_expression generator_function")
    def _function(self, node: Node) -> int:
        expected, own = self.take_expected(), node.child_by_field_name("name")
        with self.inside(scope=self.new_scope(self.scope) if own else None):
            if own:
                is_symbol = self.caller != f.NO_SYMBOL and self.facts.symbols[self.caller][1][-1] == word(own)
                self.declare(word(own), self.term(f.NAMED, self.caller, UNKNOWN) if is_symbol else UNKNOWN)
            return self.function_of(node, own, expected, None if node.type == "arrow_function" else UNKNOWN)

    @reads("parenthesized_expression")
    def _parentheses(self, node: Node) -> int:
        expected = self.take_expected()
        return [UNKNOWN, *[self.expecting(expected, each) for each in parts(node)]][-1]

    @reads("non_null_expression sequence_expression")
    def _last(self, node: Node) -> int:
        return self.last(node)

    @reads("await_expression")
    def _await(self, node: Node) -> int:
        return self.awaited(self.last(node))

    @reads("as_expression satisfies_expression type_assertion")
    def _cast(self, node: Node) -> int:
        value, *written = parts(node)[:: -1 if node.type == "type_assertion" else 1]
        declared = (
            (self.last if node.type == "type_assertion" else self.read)(written[0]) if written else UNKNOWN
        )
        given = self.expecting(declared, value)
        return declared if written and node.type != "satisfies_expression" else given

    @reads("array")
    def _array(self, node: Node) -> int:
        expected = self.member(self.take_expected(), ELEMENT)
        items = [
            self.member(self.last(each), ELEMENT)
            if each.type == "spread_element"
            else self.expecting(expected, each)
            for each in parts(node)
        ]
        return self.standard(":Array", self.several(f.EITHER, items[:8]))

    @reads("binary_expression")
    def _binary(self, node: Node) -> int:
        left, operator = node.children[0], word(node.child_by_field_name("operator"))
        first = self.read(left)
        if operator not in ("&&", "||", "??"):
            self.read(node.children[-1])
            return UNKNOWN
        second = self.given(left, operator == "&&", node.children[-1])
        return second if operator == "&&" else self.several(f.EITHER, (first, second))

    @reads("ternary_expression")
    def _ternary(self, node: Node) -> int:
        expected, condition, results = self.take_expected(), node.children[0], []
        self.read(condition)
        for holds, branch in (True, "consequence"), (False, "alternative"):
            with self.inside():
                self.assume(condition, holds)
                results.append(self.expecting(expected, node.child_by_field_name(branch)))
        return self.several(f.EITHER, results)

    @reads("if_statement")
    def _if(self, node: Node) -> None:
        field = node.child_by_field_name
        self.branches([(field("condition"), field("consequence")), (None, field("alternative"))])

    @reads("statement_block for_statement switch_body")
    def _block(self, node: Node) -> None:
        with self.inside(scope=self.new_scope(self.scope)):
            self.read_all(node)

    @reads("for_in_statement catch_clause")
    def _for(self, node: Node) -> None:
        field = node.child_by_field_name
        item = self.member(self.field(node, "right"), ELEMENT)
        with self.inside(scope=self.new_scope(self.scope)):
            self.match(
                field("left") or field("parameter"), item if word(field("operator")) == "of" else UNKNOWN
            )
            self.field(node, "body")

    @reads("return_statement")
    def _return(self, node: Node) -> None:
        self.returns += [self.expecting(self.result, value) for value in parts(node)]
