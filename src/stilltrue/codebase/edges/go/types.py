"""Types, signatures and what a file declares."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.reading import Reader, parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node


class Types(Reader):
    def begin(self) -> None:
        # Scope 0 is the file's share of its package. Its imports are its own.
        self.scope = self.top = self.new_scope(-1, self.term(f.SCOPE, 0), self.term(f.MODULE, ""))

    def declare(self, name: Node | None, term: int) -> None:
        if self.scope == self.top:
            self.bind(word(name), term, 0)
        else:
            self.locals[word(name)] = term

    @reads("package_clause")
    def _package(self, node: Node) -> None:
        self.facts.shares.append((word(node.children[-1]), 0))

    @reads("import_spec")
    def _import(self, node: Node) -> None:
        path, alias = word(node.child_by_field_name("path"))[1:-1], word(node.child_by_field_name("name"))
        self.facts.imports.append(package := self.term(f.MODULE, path))
        if alias == ".":
            self.glob(package)
        self.bind(alias or re.sub(r"[/.]v\d+$", "", path).rpartition("/")[2].removeprefix("go-"), package)

    @reads("type_identifier")
    def _named_type(self, node: Node) -> int:
        return self.instance(self.name(word(node)))

    @reads("qualified_type")
    def _qualified_type(self, node: Node) -> int:
        return self.instance(self.member(self.name(word(node.children[0])), word(node.children[-1])))

    @reads("generic_type")
    def _generic_type(self, node: Node) -> int:
        generic = self.term(f.STATIC, self.field(node, "type"))
        return self.instance(generic, *self.read_all(node.child_by_field_name("type_arguments")))

    @reads("pointer_type parenthesized_type type_elem type_constraint parenthesized_expression")
    def _inner(self, node: Node) -> int:
        return self.last(node)

    @reads("slice_type array_type implicit_length_array_type channel_type map_type")
    def _collection(self, node: Node) -> int:
        *key, item = self.read_all(node) or (UNKNOWN,)
        key = [item] if node.type == "channel_type" else key
        return self.standard("Map", key[0] if key else UNKNOWN, item)

    @reads("function_type func_literal")
    def _function_type(self, node: Node) -> int:
        with self.inside(scope=self.new_scope(self.scope)):
            return self.signature(node, f.CLOSURE * (node.type == "func_literal"))

    @reads("struct_type interface_type")
    def _anonymous(self, node: Node) -> int:
        return self.instance(self._shape(None, node, ()))

    @reads("type_spec type_alias")
    def _type(self, node: Node) -> None:
        name, shape = node.child_by_field_name("name"), node.child_by_field_name("type")
        with self.inside(scope=self.new_scope(self.scope)):
            variables = self.generics(node)
            if node.type == "type_alias":
                kind = self.named(name, self.term(f.ALIAS, variables, self.read(shape)))
            else:
                kind = self._shape(name, shape, variables)
        self.declare(name, kind)

    def _shape(self, name: Node | None, node: Node | None, variables: tuple[int, ...]) -> int:
        members, bases, kind = self.new_scope(-1), [], node.type if node else ""
        for each in parts(node.children[-1] if kind == "struct_type" else node) if node else ():
            if each.type == "method_elem":
                own = each.child_by_field_name("name")
                self.bind(word(own), self.named(own, self._function_type(each)), members)
            elif each.type == "field_declaration":
                value, names = self.field(each, "type"), each.children_by_field_name("name")
                self.names(members).update({word(own): self.named(own, value) for own in names})
                if not names:
                    bases.append(value)
                    embedded = word(each.child_by_field_name("type")).partition("[")[0]
                    self.bind(embedded.rpartition(".")[2], value, members)
            elif kind == "interface_type":
                bases.append(self.read(each))
        if kind in ("slice_type", "map_type", "array_type"):
            bases.append(self.read(node))
        elif kind == "function_type":
            self.bind("()", self.read(node), members)
        return self.declare_type(name, members, variables, bases, kind == "interface_type")[0]

    def generics(self, node: Node) -> tuple[int, ...]:
        variables = []
        for each in parts(node.child_by_field_name("type_parameters")):
            for name in each.children_by_field_name("name"):
                variables.append(self.variable(word(name), self.field(each, "type")))
                self.declare(name, variables[-1])
        return tuple(variables)

    def signature(self, node: Node, flags: int = 0) -> int:
        """Also reads the body. The names of the signature are its types as written, less their packages."""
        variables, written = self.generics(node), node.child_by_field_name("result")
        parameters = self.parameters(node.child_by_field_name("parameters"))
        is_list = written is None or written.type == "parameter_list"
        results = self.parameters(written) if is_list else [(self.read(written), word(written))]
        types = [term for term, _ in results]
        result = types[0] if len(types) == 1 else self.standard("tuple", *types)
        self.declared_body(node.child_by_field_name("body"), result)
        spelled = [text for _, text in (*parameters, (UNKNOWN, "->"), *results)]
        names = tuple(re.sub(r"\w+\.(?=\w)|\s", "", text).replace("interface{}", "any") for text in spelled)
        return self.function(
            Signature(tuple(term for term, _ in parameters), result, variables, names, 0, flags)
        )

    def parameters(self, listed: Node | None) -> list[tuple[int, str]]:
        found = []
        for each in parts(listed):
            value, text = self.field(each, "type"), word(each.child_by_field_name("type"))
            if each.type == "variadic_parameter_declaration":
                value, text = self.standard("Map", UNKNOWN, value), f"...{text}"
            names = each.children_by_field_name("name")
            self.locals.update({word(name): value for name in names})
            found += [(value, text)] * max(len(names), 1)
        return found
