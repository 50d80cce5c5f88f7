"""What a Java file declares and imports."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.java.expressions import Expressions
from stilltrue.codebase.edges.reading import parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node


class Declarations(Expressions):
    def begin(self) -> None:
        # Scope 0 is the file's share of its package, which goes before what a `*` imports.
        self._members = 0
        self.facts.shares.append(("", 0))
        self.scope = self.new_scope(-1, self.term(f.SCOPE, 0), self.term(f.MODULE, "."))

    @reads("package_declaration")
    def _package(self, node: Node) -> None:
        self.facts.shares[0] = word(parts(node)[-1]), 0

    @reads("import_declaration")
    def _import(self, node: Node) -> None:
        path = word(next(iter(parts(node)), None))
        owner, _, name = path.rpartition(".")
        if any(child.type == "asterisk" for child in node.children):
            self.glob(self.term(f.MODULE, path))
            return
        for key in (name, f"{name}(", f":{name}") if node.children[1].type == "static" else (f":{name}",):
            self.facts.imports.append(term := self.member(self.term(f.MODULE, owner), key))
            self.bind(key, term)

    def _generics(self, node: Node) -> tuple[int, ...]:
        declared = parts(node.child_by_field_name("type_parameters"))
        variables = tuple([self.variable("") for _ in declared])
        for each, variable in zip(declared, variables, strict=True):
            self.bind(f":{word(each).split()[0]}", variable)
            self.constrain(variable, *self.read_all(each.children[-1]))
        return variables

    @reads("class_declaration interface_declaration enum_declaration record_declaration")
    def _class(self, node: Node) -> None:
        name, is_local = node.child_by_field_name("name"), node.parent and node.parent.type == "block"
        with self.inside(name, self.new_scope(self.scope)):
            variables, parent = self._generics(node), self.field(node, "superclass")
            listed = [each.children[-1] for each in node.children if each.type.endswith("_interfaces")]
            bases = [parent, *[base for each in listed for base in self.read_all(each)]]
            kind = self._body(name, node, variables, bases)
        if is_local:
            self.locals[f":{word(name)}"] = kind
        else:
            self.bind(f":{word(name)}", kind, self._members)

    def _body(self, name: Node | None, node: Node, variables: tuple[int, ...], bases: list[int]) -> int:
        """The first base is the class that it extends, or UNKNOWN."""
        outer = self._members, self.parent
        self._members, self.parent = self.new_scope(-1), bases[0]
        is_interface = node.type == "interface_declaration"
        kind, this = self.declare_type(name, self._members, variables, filter(None, bases), is_interface)
        with self.inside(scope=self.new_scope(self.scope, this)):
            self.this = this
            for each in parts(node.child_by_field_name("parameters")):
                own, value = each.child_by_field_name("name"), self.field(each, "type")
                self.bind(word(own), value, self._members)
                self.bind(
                    f"{word(own)}(", self.named(own, self.function(Signature((), value))), self._members
                )
            self.read(node.children[-1])
        self._members, self.parent = outer
        return kind

    @reads("object_creation_expression")
    def _new(self, node: Node) -> int:
        written = node.child_by_field_name("type") or node
        made = self.field(node, "type")
        kind = self.term(f.STATIC, made)
        name = written.children[0] if written.type == "generic_type" else written
        self.call(kind, self.arguments(kind, parts(node.child_by_field_name("arguments"))), name)
        if node.children[-1].type == "class_body":
            self._body(None, node, (), [made])
        return made

    @reads("enum_constant")
    def _constant(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self.bind(word(name), self.named(name, self.this), self._members)
        with self.inside(name):
            self.field(node, "arguments")
            if node.child_by_field_name("body"):
                self._body(name, node, (), [self.this])

    @reads("field_declaration constant_declaration")
    def _fields(self, node: Node) -> None:
        declared = self.field(node, "type")
        for each in node.children_by_field_name("declarator"):
            name = each.child_by_field_name("name")
            self.locals.pop(word(name), None)
            self.bind(word(name), self.named(name, declared), self._members)
            with self.inside(name):
                self.expecting(declared, each.child_by_field_name("value"))

    @reads("method_declaration constructor_declaration compact_constructor_declaration")
    def _method(self, node: Node) -> None:
        name, parameters, flags = node.child_by_field_name("name"), [], 0
        with self.inside(name, self.new_scope(self.scope)):
            variables = self._generics(node)
            for each in parts(node.child_by_field_name("parameters")):
                is_rest = each.type == "spread_parameter"
                parameters.append(self.read(parts(each)[-2:][0]) if is_rest else self.field(each, "type"))
                own = word(each.children[-1] if is_rest else each.child_by_field_name("name"))
                self.locals[own] = self.standard(":Array", parameters[-1]) if is_rest else parameters[-1]
                flags = f.VARIADIC * is_rest
            result = self.field(node, "type")
            self.declared_body(node.child_by_field_name("body"), UNKNOWN)
        signature = Signature(tuple(parameters), result, variables, (), len(parameters) - bool(flags), flags)
        key = f"{word(name)}(" if node.type == "method_declaration" else "<init>"
        self.bind(key, self.named(name, self.function(signature)), self._members)


READER = Declarations
