"""All that has members: classes, interfaces, object types and object literals."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN
from stilltrue.codebase.edges.javascript.types import INDEX, Types, key_of
from stilltrue.codebase.edges.reading import parts, reads, word
from stilltrue.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

_MAPPED = regex(r"(?s)\{[\s\w+-]*\[(\w+) in keyof (\w+)[^;]*?\][+?-]*:\s*\2\[\1\]")
FUNCTIONS = ("arrow_function", "function_expression", "generator_function")


class Objects(Types):
    def begin(self) -> None:
        super().begin()
        self.fields: dict[int, int] = {}  # for each `this`, the scope of what is assigned to it
        self.parent = UNKNOWN  # the class that `super` means

    def set_field(self, key: str, value: int) -> None:
        if self.this in self.fields:
            self.bind(key, value, self.fields[self.this], f.EITHER)

    def with_fields(self, kind: int, this: int) -> None:
        """What is assigned to `this` counts only if the type declares no such member."""
        self.fields[this] = self.new_scope(-1)
        self.facts.extensions.append((kind, self.fields[this], UNKNOWN))

    @reads("class class_declaration abstract_class_declaration")
    def _class(self, node: Node) -> int:
        own = node.child_by_field_name("name")
        holder = node.parent if node.type == "class" else None
        name = holder.child_by_field_name("name") if holder and holder.type == "variable_declarator" else own
        outer = self.parent, self.open_variables
        self.read_all_of(node, "decorator")
        with self.inside(name or node, self.new_scope(self.scope)):
            variables, members = self.generics(node), self.new_scope(-1)
            self.parent, bases = self._heritage(node)
            kind, self.this = self.declare_type(name or node, members, variables, bases)
            self.with_fields(kind, self.this)
            self.bind(word(own), kind)
            self._members(node.child_by_field_name("body"), members, kind)
        self.parent, self.open_variables = outer
        if node.type != "class":
            self.declare(word(own), kind)
            self.declare(f":{word(own)}", kind)
        return kind

    def read_all_of(self, node: Node, field: str) -> list[int]:
        return [self.read(each) for each in node.children_by_field_name(field)]

    def _heritage(self, node: Node) -> tuple[int, list[int]]:
        parent = UNKNOWN
        bases: list[int] = []
        for clause in parts(next((each for each in node.children if each.type == "class_heritage"), None)):
            if clause.type == "implements_clause":
                bases += self.read_all(clause)
            else:
                parent = self.read(clause.child_by_field_name("value") or clause)
                bases.append(
                    self.instance(parent, *self.read_all(clause.child_by_field_name("type_arguments")))
                )
        return parent, bases

    @reads("interface_declaration type_alias_declaration")
    def _interface(self, node: Node) -> None:
        name, around = node.child_by_field_name("name"), self.open_variables
        body = node.child_by_field_name("body") or node.child_by_field_name("value")
        with self.inside(scope=self.new_scope(self.scope)):
            variables = self.generics(node)
            if body and body.type in ("interface_body", "object_type") and not _MAPPED.match(word(body)):
                clause = next((each for each in node.children if each.type == "extends_type_clause"), None)
                members = self.new_scope(-1)
                kind, self.this = self.declare_type(name, members, variables, self.read_all(clause), True)
                self._members(body, members, kind)
            else:
                kind = self.named(name, self.term(f.ALIAS, variables, self.read(body)))
        self.open_variables = around
        self.declare(f":{word(name)}", kind)

    @reads("object object_type")
    def _object(self, node: Node) -> int:
        expected, members = self.take_expected(), self.new_scope(-1)
        spreads = [self.last(each) for each in node.named_children if each.type == "spread_element"]
        # `{ [K in keyof T]?: T[K] }` has the members of T.
        if node.type == "object_type" and (mapped := _MAPPED.match(word(node))):
            spreads.append(self.instance(self.name(f":{mapped[2]}")))
        kind, this = self.declare_type(None, members, self.open_variables, spreads[::-1], True)
        self._members(node, members, kind, expected, expected or this)
        return self.instance(kind, *self.open_variables)

    def _members(
        self, body: Node | None, scope: int, kind: int, expected: int = UNKNOWN, this: int = UNKNOWN
    ) -> None:
        for each in parts(body):
            field, form = each.child_by_field_name, each.type
            # By far the commonest, and neither static nor decorated.
            if form in ("pair", "property_signature"):
                name, is_static = field("key") or field("name"), False
            else:
                name = field("name") or field("key") or field("property")
                is_static = any(child.type == "static" for child in each.children[:3])
                self.read_all_of(each, "decorator")
            key = key_of(name)
            if name and name.type == "computed_property_name":
                self.read(name)
            if form in ("call_signature", "construct_signature"):
                self.bind("()", self.function_of(each, None), scope)
            elif form == "index_signature":
                self.bind(INDEX, self.field(each, "type"), scope)
            elif form == "shorthand_property_identifier":
                self.bind(word(each), self.name(word(each)), scope)
            elif "method" in form:
                receiver = kind if is_static else this or self.this
                method = self.function_of(each, name, self.member(expected, key), receiver)
                if not any(child.type == "set" for child in each.children[:-2]):
                    self.bind(key, self.named(name, method), scope)
            elif name:
                with self.inside(name):
                    self.this = kind if is_static else self.this
                    value = self._property(each, self.member(expected, key), this)
                if value or field("type") or field("value"):
                    self.bind(key, self.named(name, value), scope)
            elif form != "spread_element":
                self.read(each)

    def _property(self, node: Node, expected: int, this: int) -> int:
        written, value = node.child_by_field_name("type"), node.child_by_field_name("value")
        declared = self.read(written)
        if value and value.type == "function_expression":
            given = self.function_of(value, None, declared or expected, this or self.this)
        else:
            given = self.expecting(declared or expected, value)
        return declared if written else given

    @reads("enum_declaration")
    def _enum(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self.field(node, "body")
        kind, _ = self.declare_type(name, self.new_scope(-1))
        self.declare(word(name), kind)
        self.declare(f":{word(name)}", kind)
