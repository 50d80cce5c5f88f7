"""The code inside a function."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.reading import parts, reads, word
from stilltrue.codebase.edges.rust.types import Types, name_of

if TYPE_CHECKING:
    from tree_sitter import Node

_EMPTY = re.compile(r"|None|vec!\[\]|\w*(?:Vec|Deque|Map|Set)::(?:new\(\)|default\(\)|with_capacity\(.*\))")
_FILLERS = ("push", "push_back", "insert")
_ITEM = re.compile(r"_item$|^use_declaration$|^macro_definition$")


class Expressions(Types):
    contextual = frozenset(
        {"closure_expression", "call_expression", "block", "reference_expression", "try_expression"}
    )

    def begin(self) -> None:
        super().begin()
        self._learners: set[int] = set()

    @reads("identifier self")
    def _variable(self, node: Node) -> int:
        return self.name(name_of(node))

    @reads("scoped_identifier")
    def _constant(self, node: Node) -> int:
        return self.path(node, "")

    @reads("string_literal raw_string_literal")
    def _string(self, node: Node) -> int:
        return (
            self.standard(":slice", self.standard(":u8")) if word(node)[0] == "b" else self.standard(":str")
        )

    @reads("generic_function")
    def _turbofish(self, node: Node) -> int:
        return self.with_arguments(self.field(node, "function"), node)

    @reads("call_expression")
    def _call(self, node: Node) -> int:
        expected = self.take_expected()
        if node.children[1].is_error:  # a macro's own syntax, such as `name: (a, b)`
            return self.last(node)
        written = function = node.children[0]
        if function.type == "generic_function":
            function = function.children[0]
        given = [
            each for each in parts(node.child_by_field_name("arguments")) if each.type != "attribute_item"
        ]
        name = function.child_by_field_name("field") or function.child_by_field_name("name") or function
        if function.type == "field_expression":
            callee = self.member(self.field(function, "value"), name_of(name))
        else:
            callee = self.read(function)
        turbofish = written is not function
        generic = self.with_arguments(callee, written) if turbofish else callee
        if expected and not turbofish and word(name) == "collect":
            generic = generic and self.term(f.APPLY, generic, (expected,), ())
        if expected and word(name) in ("Ok", "Some", "new") and len(given) == 1:
            arguments = self._wrapped(generic, expected, given[0], word(name))
        else:
            arguments = self.arguments(generic, given)
        owner = function.child_by_field_name("path")
        if owner and (through := self._through(owner, name_of(name), arguments, expected)):
            generic = self.with_arguments(through, written) if turbofish else through
        result = self.call(generic, arguments, name)
        if owner and word(name) == "clone" and arguments:
            return arguments[0]
        if word(name) in _FILLERS and function.type == "field_expression":
            collection = self.locals.get(word(function.children[0]), UNKNOWN)
            self._learn(collection, lambda empty: self.method(empty, "filled", *arguments))
        return self.several(f.FIRST, (result, expected)) if word(name) in ("into", "default") else result

    def _wrapped(self, callee: int, expected: int, argument: Node, name: str) -> tuple[int, ...]:
        """In `Box::new(|x| …)` and `Ok(…)`, what is expected of the whole says what its content is."""
        if name == "new" and argument.type != "closure_expression":
            return self.arguments(callee, [argument])
        declared = self.term(f.PARAMETER, callee, 0, ())
        return (self.expecting(self.several(f.FIRST, (declared, self.content(expected))), argument),)

    def _through(self, owner: Node, name: str, arguments: tuple[int, ...], expected: int) -> int:
        """The callee, if the path may name a trait: `Display::fmt(x, f)`, `<T as Default>::default()`."""
        inner = owner.named_children[0] if owner.type == "bracketed_type" else None
        if inner and inner.type == "qualified_type":
            trait, subject = self.path(inner.child_by_field_name("alias")), self.field(inner, "type")
        elif word(owner).rpartition(":")[2][:1].isupper() and word(owner) != "Self":
            trait = self.path(owner)
            subject = expected if not arguments or name in ("from", "try_from") else arguments[0]
        else:
            return UNKNOWN
        return subject and self.term(f.THROUGH, trait, name, subject)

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
        self.take_expected()
        return self.content(self.read(node.children[0]))

    @reads("await_expression")
    def _await(self, node: Node) -> int:
        future = self.read(node.children[0])
        return self.several(f.FIRST, (self.member(future, ":Output"), future))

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
        has_items = any(_ITEM.search(statement.type) for statement in statements)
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
            self._learners.add(whole := self.fresh(f.EITHER, (whole,)))
        self.match(node.child_by_field_name("pattern"), whole)

    def _learn(self, variable: int, from_first: Callable[[int], int]) -> None:
        """`let mut all = Vec::new()` has the rest of its type from what is put into it."""
        if variable in self._learners and len(known := self.facts.terms[variable][1]) < 3:
            self.facts.terms[variable] = f.EITHER, (*known, from_first(known[0]))

    @reads("assignment_expression")
    def _assignment(self, node: Node) -> None:
        target = node.children[0]
        held = self.read(target)
        value = self.expecting(held, node.child_by_field_name("right"))
        if target.type == "identifier":
            self._learn(held, lambda _: value)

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
