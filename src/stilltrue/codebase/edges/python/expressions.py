"""Expressions, and what assigning them does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.python.annotations import Annotations, last_name
from stilltrue.codebase.edges.reading import parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node

_COLLECTIONS = {"list_comprehension": "list", "set_comprehension": "set", "generator_expression": "Iterator"}
_SEQUENCES = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")


class Expressions(Annotations):
    contextual = frozenset({"lambda"})

    def begin(self) -> None:
        super().begin()
        self.declared: dict[tuple[int, str], int] = {}  # the annotation of a scope's name
        self.fields: dict[int, int] = {}  # for each `self`, the scope of its class's members
        self.bases = UNKNOWN  # what `super()` is
        self.in_function = False

    @reads("identifier")
    def _variable(self, node: Node) -> int:
        return self.name(word(node))

    @reads("attribute")
    def _attribute(self, node: Node) -> int:
        name = node.children[-1]
        member = self.call(self.member(self.read(node.children[0]), word(name)), None, name)
        return self.locals.get(word(node), member) if node.end_byte - node.start_byte < 60 else member

    @reads("call")
    def _call(self, node: Node) -> int:
        function, listed = node.children[0], node.children[-1]
        given = parts(listed) if listed.type == "argument_list" else [listed]
        name = function.children[-1] if function.type == "attribute" else function
        own = word(name) if name.type == "identifier" else ""
        if own == "super":
            return self.bases
        if own == "cast" and len(given) == 2 and word(function) in ("cast", "t.cast", "typing.cast"):
            self.read(given[1])
            return self.annotation(given[0])
        if own == "NewType" and len(given) == 2:
            return self.term(f.ALIAS, (), self.annotation(given[1]))
        if own == "TypeVar":
            bounds = [each.child_by_field_name("value") for each in given if word(each).startswith("bound")]
            return self.variable("", *map(self.annotation, bounds))
        callee = (
            self.member(self.read(function.children[0]), own) if name is not function else self.read(function)
        )
        arguments = self.arguments(callee, [each for each in given if each.type != "keyword_argument"])
        for each in given:
            if each.type == "keyword_argument":
                value, key = each.children[-1], word(each.children[0])
                self.expecting(
                    value.type == "lambda" and self.term(f.PARAMETER, callee, key, arguments), value
                )
        if own == "type" and name is function and len(arguments) == 1:
            return self.term(f.STATIC, arguments[0])
        return self.call(callee, arguments, name)

    @reads("subscript")
    def _subscript(self, node: Node) -> int:
        owner, *indexes = self.read_all(node)
        index = node.children[2]
        if index.type == "slice":
            return owner
        item = self.method(owner, "__getitem__", *indexes)
        if index.type == "integer" and word(index).isdecimal():
            return owner and self.term(f.ITEM, owner, int(word(index)), item)
        is_type = last_name(node.children[0])[:1].isupper() and not word(node.children[0]).isupper()
        return self.several(f.FIRST, (item, self.term(f.STATIC, self.annotation(node)))) if is_type else item

    @reads("parenthesized_expression await")
    def _inner(self, node: Node) -> int:
        return self.last(node)

    @reads("boolean_operator")
    def _boolean(self, node: Node) -> int:
        left, is_and = node.children[0], word(node.child_by_field_name("operator")) == "and"
        first = self.read(left)
        second = self.given(left, is_and, node.children[-1])
        return second if is_and else self.several(f.EITHER, (first, second))

    @reads("conditional_expression")
    def _conditional(self, node: Node) -> int:
        then, condition, *otherwise = parts(node)
        self.read(condition)
        first = self.given(condition, True, then)
        return self.several(f.EITHER, (first, *[self.given(condition, False, each) for each in otherwise]))

    @reads("string concatenated_string")
    def _string(self, node: Node) -> int:
        if b"{" in (node.text or b""):
            for child in node.named_children:
                self.read(child)
        return self.standard("str")

    @reads("list set")
    def _list(self, node: Node) -> int:
        return self.standard(node.type, self.several(f.EITHER, self.read_all(node)[:8]))

    @reads("tuple expression_list")
    def _tuple(self, node: Node) -> int:
        return self.tuple_of(list(self.read_all(node)[:8]))

    @reads("dictionary")
    def _dictionary(self, node: Node) -> int:
        return self.standard("dict", UNKNOWN, self.several(f.EITHER, self.read_all(node)[:8]))

    @reads("pair")
    def _pair(self, node: Node) -> int:
        return self.last(node)

    @reads("list_comprehension set_comprehension generator_expression dictionary_comprehension")
    def _comprehension(self, node: Node) -> int:
        with self.inside(scope=self.new_scope(self.scope)):
            for clause in parts(node)[1:]:
                if clause.type == "for_in_clause":
                    self.assign(clause.child_by_field_name("left"), self.element(self.field(clause, "right")))
                else:
                    self.read(clause)
                    self.assume(next(iter(parts(clause)), None), True)
            item = self.field(node, "body")
        kind = _COLLECTIONS.get(node.type)
        return self.standard(kind, item) if kind else self.standard("dict", UNKNOWN, item)

    @reads("lambda")
    def _lambda(self, node: Node) -> int:
        expected = self.take_expected()
        with self.inside(scope=self.new_scope(self.scope)):
            for at, each in enumerate(parts(node.child_by_field_name("parameters"))):
                self.field(each, "value")
                name = each if each.type == "identifier" else next(iter(parts(each)), None)
                self.assign(name, expected and self.term(f.PARAMETER, expected, at, ()))
            return self.function(Signature((), self.field(node, "body"), flags=f.VARIADIC | f.CLOSURE))

    @reads("named_expression")
    def _walrus(self, node: Node) -> int:
        self.assign(node.children[0], value := self.field(node, "value"))
        return value

    @reads("assignment")
    def _assignment(self, node: Node) -> int:
        written, right = node.child_by_field_name("type"), node.child_by_field_name("right")
        declared = UNKNOWN if last_name(written) in ("Final", "ClassVar") else self.annotation(written)
        with self.inside(node.children[0]):
            value = self.expecting(declared, right)
        is_union = right and right.type == "binary_operator" and word(right.child(1)) == "|"
        if last_name(written) == "TypeAlias" or (is_union and not self.in_function):
            declared, value = UNKNOWN, self.term(f.ALIAS, (), self.annotation(right))
        key = word(node.children[0])
        # `f = cached(f)` still leads to `f`, so only another name for something replaces it.
        if right and right.type in ("identifier", "attribute", "lambda") and (0, key) not in self.declared:
            self.replace(key, node)
        self.assign(node.children[0], value, declared)
        return value

    def always_runs(self, statement: Node) -> bool:
        """Whether it stands at the top of the module, under no condition."""
        parent = statement.parent
        if parent and parent.type in ("expression_statement", "decorated_definition"):
            parent = parent.parent
        return parent is not None and parent.type == "module"

    def replace(self, key: str, statement: Node) -> None:
        """Forget what a name stood for, if the statement surely binds it anew. Code above keeps that."""
        if key in self.names() and self.always_runs(statement):
            earlier = self.names().pop(key)
            if used := self._known.pop((f.NAME, self.scope, key), None):
                self.facts.terms[used] = f.FIRST, (earlier,)

    def assign(self, target: Node | None, value: int, declared: int = UNKNOWN) -> None:
        if target is None:
            return
        if target.type == "identifier":
            key = word(target)
            declared = self._store(self.scope, key, target, value, declared)
            if self.in_function:
                self.locals = {
                    each: term for each, term in self.locals.items() if not each.startswith(f"{key}.")
                }
                self.locals[key] = (
                    self.term(f.NARROWED, declared, value) if declared and value else declared or value
                )
        elif target.type == "attribute":
            owner, name = self.read(target.children[0]), target.children[-1]
            self.locals.pop(word(target), None)
            if owner in self.fields:
                self._store(self.fields[owner], word(name), None, value, declared)
        elif target.type in _SEQUENCES:
            for at, item in enumerate(parts(target)):
                is_rest = "splat" in item.type
                self.assign(
                    item, UNKNOWN if is_rest else value and self.term(f.ITEM, value, at, self.element(value))
                )
                value = UNKNOWN if is_rest else value
        elif target.type == "subscript":
            self.read(target)
        else:
            for inner in parts(target):
                self.assign(inner, value)

    def _store(self, scope: int, key: str, name: Node | None, value: int, declared: int) -> int:
        """Gives the name's annotation, which holds for all that is assigned to it."""
        if declared:
            self.names(scope)[key] = self.declared[scope, key] = self.named(name, declared)
        elif (scope, key) not in self.declared:
            self.bind(key, self.named(name, value), scope, f.EITHER)
        return self.declared.get((scope, key), UNKNOWN)
