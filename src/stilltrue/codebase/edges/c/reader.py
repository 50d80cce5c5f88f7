"""What a C or C++ file declares and includes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.c.expressions import Expressions, own_name
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.reading import parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node

_BODY = -1  # in place of a scope for declarations: they are a function's own


def _declared(node: Node | None) -> tuple[Node | None, Node | None]:
    """The name inside a declarator and, if it is a function's, the declarator with its parameters."""
    function = None
    while node and node.type.endswith("declarator"):
        if node.type not in ("init_declarator", "parenthesized_declarator", "attributed_declarator"):
            function = node if node.type == "function_declarator" else None
        node = node.child_by_field_name("declarator") or next(reversed(parts(node)), None)
    return node, function


class Declarations(Expressions):
    def begin(self) -> None:
        self._members, self._namespace, self._variables = 0, "", tuple[int, ...]()
        self.facts.shares.append(("", 0))
        self.scope = self.new_scope(-1, self.term(f.MODULE, "namespace", ""))

    def _declare(self, key: str, term: int) -> None:
        if self._members == _BODY:
            self.locals[key] = term
        else:
            self.bind(key, term, self._members)

    @reads("preproc_include")
    def _include(self, node: Node) -> None:
        self.facts.imports.append(self.term(f.MODULE, "include", word(node.child_by_field_name("path"))))

    @reads("preproc_function_def preproc_def")
    def _macro(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self.bind(word(name), self.named(name, UNKNOWN), 0)

    @reads("namespace_definition")
    def _namespace_definition(self, node: Node) -> None:
        outer = self._members, self._namespace
        with self.inside():
            for name in filter(None, word(node.child_by_field_name("name")).split("::")):
                self._namespace, self._members = f"{self._namespace}::{name}", self.new_scope(-1)
                self.facts.shares.append((self._namespace, self._members))
                self.scope = self.new_scope(self.scope, self.term(f.MODULE, "namespace", self._namespace))
            self.field(node, "body")
        self._members, self._namespace = outer

    @reads("using_declaration")
    def _using(self, node: Node) -> None:
        path = parts(node)[-1]
        if node.children[1].type == "namespace":
            self.scope = self.new_scope(self.scope, self.path(path, ":"))
        elif self.this == UNKNOWN or self._members == _BODY:
            names = {space + word(own_name(path)): self.path(path, space) for space in ("", ":")}
            self.scope = self.new_scope(self.scope)
            self.names().update(names)

    @reads("template_declaration")
    def _template(self, node: Node) -> None:
        with self.inside(scope=self.new_scope(self.scope)):
            names = [parts(each)[:1] for each in parts(node.child_by_field_name("parameters"))]
            self._variables = tuple([self.variable("") for _ in names])
            self.names().update(
                {f":{word(n[0])}": v for n, v in zip(names, self._variables, strict=True) if n}
            )
            for each in parts(node)[1:]:
                self.read(each)
        self._variables = ()

    @reads("struct_specifier class_specifier union_specifier")
    def _record(self, node: Node) -> int:
        written, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        name = own_name(written) if written else None
        if body is None:
            forward = self.term(f.MODULE, "type", self._namespace, f":{word(name)}")
            if node.next_sibling and node.next_sibling.type == ";" and not self.this:
                self._declare(f":{word(name)}", forward)
            return self.instance(self.several(f.FIRST, (forward, self.path(written, ":"))))
        clause = next((each for each in node.children if each.type == "base_class_clause"), None)
        bases, members = [self.type_of(each) for each in parts(clause)], self.new_scope(-1)
        variables, self._variables = self._variables, ()
        kind, this = self.declare_type(name, members, variables, filter(None, bases))
        if written and written.type == "qualified_identifier":
            self._add_to(written, f":{word(name)}", kind)
        elif written and written.type != "template_type":
            self._declare(f":{word(name)}", kind)
        with self.inside(name, self.new_scope(self.scope, this)):
            outer, self._members, self.this = self._members, members, this
            self.read(body)
            self._members = outer
        return self.instance(kind)

    def _owner(self, qualified: Node) -> int:
        term = self.facts.terms[self.path(qualified, "")]
        return int(term[1]) if term[0] == f.MEMBER else UNKNOWN

    def _add_to(self, qualified: Node, key: str, term: int) -> None:
        self.bind(key, term, members := self.new_scope(-1))
        self.facts.extensions.append((self._owner(qualified), members, UNKNOWN))

    @reads("type_definition alias_declaration")
    def _alias(self, node: Node) -> None:
        target = self.type_of(node.child_by_field_name("type"))
        for each in node.children_by_field_name("declarator") or node.children_by_field_name("name"):
            name, _ = _declared(each)
            self._declare(f":{word(name)}", self.named(name, self.term(f.ALIAS, self._variables, target)))

    @reads("declaration field_declaration function_definition for_range_loop")
    @reads("parameter_declaration optional_parameter_declaration")
    def _declaration(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        declared = self.type_of(written)
        for each in node.children_by_field_name("declarator"):
            name, function = _declared(each)
            if name and function and (self._members != _BODY or node.type == "function_definition"):
                self._function(node, name, function, declared)
                continue
            value = each.child_by_field_name("value") or node.child_by_field_name("default_value")
            with self.inside(name):
                given = (
                    self.construct(written, value)
                    if value and value.type == "argument_list"
                    else self.read(value)
                )
            if node.type == "for_range_loop":
                given = self.result_of(self.member(self.field(node, "right"), "front"))
            self._declare(word(name), self.named(name, given if word(written) == "auto" else declared))
        if node.type == "for_range_loop":
            self.field(node, "body")
        return declared

    def _function(self, node: Node, written: Node, declarator: Node, result: int) -> None:
        name, is_qualified = own_name(written), written.type == "qualified_identifier"
        listed = [
            each for each in parts(declarator.child_by_field_name("parameters")) if word(each) != "void"
        ]
        flags = f.VARIADIC * ("..." in word(declarator)) | f.PROTOTYPE * (node.type != "function_definition")
        flags |= f.INTERNAL * (not self.this and any(word(each) == "static" for each in node.children[:3]))
        outer, self._members = self._members, _BODY
        with self.inside(name):
            if is_qualified:
                self.this = self.instance(self._owner(written))
                self.scope = self.new_scope(self.scope, self.this)
            parameters = tuple(map(self.read, listed))
            if (
                word(name) in ("TEST_F", "TEST_P") and parameters
            ):  # GoogleTest makes it a member of the fixture
                self.this, self.scope = parameters[0], self.new_scope(self.scope, parameters[0])
            for each in parts(node):
                if each.type in ("field_initializer_list", "compound_statement", "try_statement"):
                    self.read(each)
        self._members = outer
        required = sum(each.type == "parameter_declaration" for each in listed)
        signature = Signature(parameters, result, self._variables, (), required, flags)
        is_constructor = not node.child_by_field_name("type") and name.type == "identifier"
        key, function = "<init>" if is_constructor else word(name), self.named(name, self.function(signature))
        if is_qualified:
            self._add_to(written, key, function)
        else:
            self._declare(key, function)

    @reads("lambda_expression")
    def _lambda(self, node: Node) -> None:
        outer, self._members = self._members, _BODY
        with self.inside():
            self.read_all(node)
        self._members = outer

    @reads("friend_declaration")
    def _friend(self, node: Node) -> None:
        pass


READER = Declarations
