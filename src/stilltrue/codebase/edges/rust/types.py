"""Paths, types and patterns. A reference is read as what it refers to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.reading import Reader, parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node

_PATHS = ("scoped_identifier", "scoped_type_identifier")
_NO_TYPES = ("lifetime", "type_binding", "lifetime_parameter", "attribute_item")


def name_of(node: Node | None) -> str:
    return word(node).removeprefix("r#")


class Types(Reader):
    def begin(self) -> None:
        self.modules: list[tuple[str, int]] = [("", 0)]  # the inline ones that are open, and their scopes

    def path(self, node: Node | None, space: str = ":") -> int:
        """`space` starts the key of its last name."""
        if node is None:
            return UNKNOWN
        if node.type in _PATHS:
            owner, name = node.child_by_field_name("path"), name_of(node.child_by_field_name("name"))
            if owner is None:
                return self.term(f.MODULE, "extern", name)
            if name == "super":
                return self.ancestor(word(node).count("super"))
            return self.member(self.path(owner), space + name)
        if node.type in ("identifier", "type_identifier"):
            return self.name(space + name_of(node))
        if node.type == "generic_type" or node.type == "generic_type_with_turbofish":
            return self.with_arguments(self.path(node.child_by_field_name("type"), space), node)
        if node.type == "crate":
            return self.term(f.MODULE, "crate")
        if node.type in ("self", "super"):
            return self.ancestor(node.type == "super")
        return self.term(f.STATIC, self.read(node))

    def ancestor(self, steps: int) -> int:
        if steps < len(self.modules):
            return self.term(f.SCOPE, self.modules[-1 - steps][1])
        return self.term(f.MODULE, "super", steps - len(self.modules) + 1)

    def with_arguments(self, generic: int, node: Node) -> int:
        given = parts(node.child_by_field_name("type_arguments"))
        by_name = tuple(
            (word(each.child_by_field_name("name")), self.field(each, "type"))
            for each in given
            if each.type == "type_binding"
        )
        in_order = tuple([self.read(each) for each in given if each.type not in _NO_TYPES])
        return generic and self.term(f.APPLY, generic, in_order, by_name)

    @reads("type_identifier scoped_type_identifier generic_type")
    def _named_type(self, node: Node) -> int:
        return UNKNOWN if node.text == b"_" else self.instance(self.path(node))

    @reads("reference_type higher_ranked_trait_bound qualified_type")
    def _inner_type(self, node: Node) -> int:
        return self.field(node, "type")

    @reads("pointer_type")
    def _pointer_type(self, node: Node) -> int:
        return self.standard(":pointer", self.field(node, "type"))

    @reads("abstract_type dynamic_type")
    def _trait_type(self, node: Node) -> int:
        return self.field(node, "trait")

    @reads("bounded_type trait_bounds bracketed_type")
    def _bounds(self, node: Node) -> int:
        return self.several(f.ALL, self.read_all(node))

    @reads("primitive_type")
    def _primitive(self, node: Node) -> int:
        return self.standard(f":{word(node)}")

    @reads("array_type")
    def _array_type(self, node: Node) -> int:
        return self.standard(":slice", self.field(node, "element"))

    @reads("tuple_type tuple_expression")
    def _tuple(self, node: Node) -> int:
        return self.standard(":tuple", *self.read_all(node))

    @reads("function_type")
    def _function_type(self, node: Node) -> int:
        given = parts(node.child_by_field_name("parameters"))
        parameters = [self.field(p, "type") if p.type == "parameter" else self.read(p) for p in given]
        return self.function(Signature(tuple(parameters), self.field(node, "return_type")))

    @reads("lifetime attribute_item inner_attribute_item line_comment block_comment removed_trait_bound")
    def _nothing(self, node: Node) -> None:
        pass

    def generics(self, item: Node) -> tuple[int, ...]:
        """Declare an item's type parameters in the current scope, with their bounds."""
        listed = item.child_by_field_name("type_parameters")
        if listed is None and "where_clause" not in [child.type for child in item.children[-3:]]:
            return ()
        declared = [each for each in parts(listed) if each.type not in _NO_TYPES]
        names = [word(parameter.child_by_field_name("name")) for parameter in declared]
        variables = tuple(map(self.variable, names))
        self.names().update({f":{name}": variable for name, variable in zip(names, variables, strict=True)})
        for parameter, name, variable in zip(declared, names, variables, strict=True):
            bounds = (self.field(parameter, "bounds"),)
            self.facts.terms[variable] = f.VARIABLE, name, bounds, self.field(parameter, "default_type")
        for clause in item.named_children:
            for predicate in parts(clause) if clause.type == "where_clause" else ():
                key = f":{word(predicate.child_by_field_name('left'))}"
                self.constrain(self._declared(key), self.field(predicate, "bounds"))
        return variables

    def _declared(self, key: str) -> int:
        scope = self.scope
        while scope >= 0 and key not in self.names(scope):
            scope = self.facts.scopes[scope][0]
        return self.names(scope)[key] if scope >= 0 else UNKNOWN

    def match(self, pattern: Node | None, value: int) -> None:
        """Declare the variables of a pattern."""
        if pattern is None:
            return
        kind = pattern.type
        if kind in ("identifier", "self"):
            if not (name := name_of(pattern))[:1].isupper():
                self.locals[name] = value
        elif kind in ("tuple_pattern", "tuple_struct_pattern"):
            named = pattern.child_by_field_name("type")
            constructor = self.path(named, "")
            items = [child for child in pattern.children if child.type == "_" or child in parts(pattern)]
            for at, item in enumerate(items[1:] if named else items):
                value = UNKNOWN if item.type == "remaining_field_pattern" else value
                part = (f.PAYLOAD, constructor, at, value) if named else (f.ITEM, value, at, UNKNOWN)
                self.match(item, self.term(*part) if named or value else UNKNOWN)
        elif kind == "struct_pattern":
            self._match_fields(pattern, value)
        elif kind == "slice_pattern":
            for item in parts(pattern):
                self.match(item, value if item.type == "captured_pattern" else self.element(value))
        elif kind not in ("scoped_identifier", "range_pattern", "macro_invocation"):
            for inner in parts(pattern):
                self.match(inner, value)

    def _match_fields(self, pattern: Node, value: int) -> None:
        named = self.path(pattern.child_by_field_name("type"))
        whole = self.several(f.FIRST, (value, self.instance(named)))
        for each in parts(pattern):
            if name := each.child_by_field_name("name") if each.type == "field_pattern" else None:
                part = self.term(f.PAYLOAD, named, name_of(name), whole)
                if inner := each.child_by_field_name("pattern"):
                    self.match(inner, part)
                else:
                    self.locals[name_of(name)] = part

    def method(self, owner: int, name: str, *arguments: int) -> int:
        return self.result_of(self.member(owner, name), *arguments)

    def content(self, wrapper: int) -> int:
        return wrapper and self.term(f.CONTENT, wrapper, "")

    def element(self, collection: int) -> int:
        return self.content(self.method(self.method(collection, "into_iter"), "next"))
