"""TypeScript's types, and the signatures of functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.narrowing import Narrowing
from stilltrue.codebase.edges.reading import parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node

EXPORTS = 0  # the scope of what a file exports
INDEX, ELEMENT = "$index", "$element"  # the members that say what indexing and iterating give


def key_of(node: Node | None) -> str:
    return word(node).strip("'\"")


class Types(Narrowing):
    blocks = ("statement_block", "else_clause")

    def begin(self) -> None:
        self.scope = self.top = self.new_scope(-1)
        self.open_variables: tuple[int, ...] = ()  # the type parameters of all that is around
        self.function_scopes: set[int] = set()

    def declare(self, key: str, term: int, twins: int = f.ALL) -> None:
        self.locals.pop(key, None)
        self.bind(key, term, twins=twins)

    def type_path(self, node: Node | None) -> int:
        first, *rest = word(node).split(".")
        term = self.name(f":{first}")
        for name in rest:
            term = self.member(term, f":{name}")
        return term

    @reads("type_identifier nested_type_identifier")
    def _named_type(self, node: Node) -> int:
        return self.instance(self.type_path(node))

    @reads("generic_type")
    def _generic_type(self, node: Node) -> int:
        name, given = node.children[0], self.read_all(node.child_by_field_name("type_arguments"))
        if given and word(name) in ("ReturnType", "InstanceType"):
            return self.result_of(given[0])
        if given and word(name) == "Awaited":
            return self.awaited(given[0])
        return self.instance(self.type_path(name), *given)

    def awaited(self, value: int) -> int:
        return value and self.term(f.CONTENT, value, "Promise")

    @reads("type_annotation parenthesized_type readonly_type constraint default_type optional_type")
    def _inner_type(self, node: Node) -> int:
        return self.last(node)

    @reads("type_query")
    def _type_of(self, node: Node) -> int:
        return self.term(f.NARROWED, self.quietly(parts(node)[0]), UNKNOWN) if parts(node) else UNKNOWN

    @reads("predefined_type")
    def _predefined(self, node: Node) -> int:
        return self.standard(":String") if word(node) == "string" else UNKNOWN

    @reads("this_type")
    def _this_type(self, node: Node) -> int:
        return self.this

    @reads("array_type")
    def _array_type(self, node: Node) -> int:
        return self.standard(":Array", self.last(node))

    @reads("tuple_type")
    def _tuple_type(self, node: Node) -> int:
        items = [
            self.field(each, "type") if "parameter" in each.type else self.read(each) for each in parts(node)
        ]
        return self.standard(":tuple", *items)

    @reads("union_type")
    def _union(self, node: Node) -> int:
        return self.several(f.EITHER, self.read_all(node))

    @reads("intersection_type")
    def _intersection(self, node: Node) -> int:
        return self.several(f.ALL, self.read_all(node))

    @reads("conditional_type")
    def _conditional_type(self, node: Node) -> int:
        return self.several(f.EITHER, (self.field(node, "consequence"), self.field(node, "alternative")))

    @reads("lookup_type")
    def _lookup_type(self, node: Node) -> int:
        owner, key = self.read(node.children[0]), parts(node)[-1]
        member = self.member(owner, key_of(key) if word(key)[0] in "'\"" else INDEX)
        return member and self.term(f.NARROWED, member, UNKNOWN)

    @reads("function_type constructor_type")
    def _function_type(self, node: Node) -> int:
        return self.function_of(node, None)

    def generics(self, node: Node) -> tuple[int, ...]:
        """Declare a node's type parameters in the current scope."""
        if not (declared := parts(node.child_by_field_name("type_parameters"))):
            return ()
        variables = tuple([self.variable("") for _ in declared])
        for each, variable in zip(declared, variables, strict=True):
            self.bind(f":{word(each.child_by_field_name('name'))}", variable)
            bounds = (self.field(each, "constraint"),)
            self.facts.terms[variable] = f.VARIABLE, "", bounds, self.field(each, "value")
        self.open_variables += variables
        return variables

    def function_of(
        self, node: Node, name: Node | None, expected: int = UNKNOWN, this: int | None = None
    ) -> int:
        """Read anything that has parameters. `this` is None where it is that of the code around."""
        field, around = node.child_by_field_name, self.open_variables
        with self.inside(name, self.new_scope(self.scope)):
            self.function_scopes.add(self.scope)
            self.this = self.this if this is None else this
            variables = self.generics(node)
            single = field("parameter")
            parameters, required, flags = self._parameters(
                [single] if single else parts(field("parameters")), expected
            )
            declared = field("return_type") or field("type")
            result = self.read(declared)
            if body := field("body"):
                flags |= f.CLOSURE
                awaited = self.awaited(result or self.result_of(expected))
                if declared:
                    self.declared_body(body, awaited)
                else:
                    result = self.body(body, awaited)
                    if any(child.type == "async" for child in node.children[:3]):
                        result = self.standard(":Promise", self.awaited(result))
        self.open_variables = around
        if node.type.startswith("method_") and any(child.type == "get" for child in node.children[:-2]):
            flags |= f.GETTER
        return self.function(Signature(parameters, result, variables, (), required, flags))

    def _parameters(self, listed: list[Node], expected: int) -> tuple[tuple[int, ...], int, int]:
        types: list[int] = []
        required = flags = 0
        for each in listed:
            pattern = each.child_by_field_name("pattern") or each
            written, default = each.child_by_field_name("type"), each.child_by_field_name("value")
            declared = self.read(written)
            if pattern.type == "this":
                self.this = declared
                continue
            given = self.expecting(declared, default)
            offered = expected and self.term(f.PARAMETER, expected, len(types), ())
            self.match(pattern, declared if written else offered or given)
            if pattern.type == "rest_pattern":
                declared, flags = self.member(declared, ELEMENT), f.VARIADIC
            required += each.type == "required_parameter" and not default and not flags
            types.append(declared)
            if each.child_count > 1 and each.children[0].type in ("accessibility_modifier", "readonly"):
                self.set_field(word(pattern), declared or given)
        return tuple(types), required, flags

    def set_field(self, key: str, value: int) -> None:
        raise NotImplementedError

    def match(self, pattern: Node | None, value: int) -> None:
        """Declare the variables of a pattern."""
        if pattern is None:
            return
        kind, field = pattern.type, pattern.child_by_field_name
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            self.declare(word(pattern), self.named(pattern, value), f.EITHER)
        elif kind in ("assignment_pattern", "object_assignment_pattern"):
            self.match(field("left"), self.several(f.FIRST, (value, self.field(pattern, "right"))))
        elif kind == "object_pattern":
            for each in parts(pattern):
                key = each.child_by_field_name("key") or each.child_by_field_name("left") or each
                part = value if each.type == "rest_pattern" else self.member(value, key_of(key))
                self.match(each.child_by_field_name("value") or each, part)
        elif kind == "array_pattern":
            at = 0
            for each in pattern.children:
                at += each.type == ","
                if each.is_named:
                    item = value and self.term(f.ITEM, value, at, self.member(value, ELEMENT))
                    self.match(each, value if each.type == "rest_pattern" else item)
        elif kind == "rest_pattern":
            self.match(next(iter(parts(pattern)), None), value)

    def type_test(self, condition: Node) -> tuple[Node, int] | None:
        if word(condition.child_by_field_name("operator")) != "instanceof":
            return None
        return condition.children[0], self.instance(self.quietly(condition.children[-1]))
