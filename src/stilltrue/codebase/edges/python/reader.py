"""Statements: definitions and the flow of control."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.python.annotations import last_name
from stilltrue.codebase.edges.python.imports import UNSEEN_MODULE, Imports
from stilltrue.codebase.edges.reading import parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node


class Statements(Imports):
    blocks = ("block",)
    _class_scope = -1

    def begin(self) -> None:
        super().begin()
        self._defined: set[int] = set()

    def reaches_out(self, body: bytes) -> bool:
        """Any method may set a field."""
        return bool(self.this) or any(each in body for each in (b"import", b"global", b"nonlocal"))

    @reads("decorator")
    def _decorator(self, node: Node) -> None:
        for value in parts(node):
            term = self.read(value)
            if value.type != "call" and last_name(value) not in ("setter", "deleter"):
                self.call(term, (), value.children[-1] if value.type == "attribute" else value)

    @reads("function_definition")
    def _function(self, node: Node) -> None:
        name, parent = node.child_by_field_name("name"), node.parent
        decorators = parts(parent)[:-1] if parent and parent.type == "decorated_definition" else []
        marks = {last_name(each).lstrip("@") for each in decorators}
        is_member = self.scope == self._class_scope
        outer, was_inside = self.scope, self.in_function
        # A method does not see the names of its class, though its annotations do.
        scope = self.new_scope(self.facts.scopes[outer][0] if is_member else outer)
        self._type_parameters(node, scope)
        receiver = self.this if is_member and "staticmethod" not in marks else UNKNOWN
        flags = f.GETTER if any(mark.endswith("property") for mark in marks) else 0
        if receiver and ("classmethod" in marks or word(name) in ("__new__", "__init_subclass__")):
            receiver = self.term(f.STATIC, self.facts.terms[receiver][2][0])
            self.fields[receiver] = outer
        elif receiver:
            flags |= f.METHOD
        # An override with no annotations takes what the method that it overrides does.
        inherited = self.member(self.bases, word(name)) if receiver and word(name) != "__init__" else UNKNOWN
        with self.inside(name, scope):
            self.locals, self.in_function = {}, True
            parameters = self._parameters(node.child_by_field_name("parameters"), receiver, inherited)
            result = self.annotation(node.child_by_field_name("return_type"))
            if node.child_by_field_name("return_type"):
                self.declared_body(node.child_by_field_name("body"), result)
            else:
                result = self.body(node.child_by_field_name("body"), result)
        self.in_function = was_inside
        if not marks & {"setter", "deleter"}:
            signature = Signature(
                tuple(parameters.values()), result, (), tuple(parameters), 0, flags | f.VARIADIC
            )
            self._define(name, self.named(name, self.function(signature)))

    def _define(self, name: Node | None, term: int) -> None:
        key = word(name)
        if name and name.parent and self.symbol(name) not in self._defined:  # else it is an overload
            self.replace(key, name.parent)
        self._defined.add(self.symbol(name))
        if self.scope == self._class_scope and (self.scope, key) not in self.declared:
            self.names().pop(key, None)
            self.declared[self.scope, key] = term
        self.bind(key, term, twins=f.EITHER)
        if self.in_function:
            self.locals[key] = term

    def _parameters(self, listed: Node | None, receiver: int, inherited: int) -> dict[str, int]:
        parameters = {}
        for each in parts(listed):
            target = (
                each
                if each.type == "identifier" or "splat" in each.type
                else each.named_child(0)
                if each.named_child_count
                else None
            )
            if target is None:
                continue
            self.field(each, "value")
            declared = self.annotation(each.child_by_field_name("type"))
            if "splat" in target.type:
                is_list = target.type == "list_splat_pattern"
                whole = (
                    self.standard("list", declared) if is_list else self.standard("dict", UNKNOWN, declared)
                )
                self.assign(target, whole)
            elif receiver:
                self.assign(target, receiver)
            else:
                given = inherited and not declared and self.term(f.PARAMETER, inherited, word(target), ())
                self.assign(target, given or UNKNOWN, declared)
                parameters[word(target)] = declared
            receiver = UNKNOWN
        return parameters

    def _type_parameters(self, node: Node, scope: int) -> list[int]:
        variables = []
        for each in parts(node.child_by_field_name("type_parameters")):
            name, *bounds = parts(each.children[0]) or [each]
            variables.append(self.variable(word(name), *map(self.annotation, bounds)))
            self.bind(word(name), variables[-1], scope)
        return variables

    @reads("class_definition")
    def _class(self, node: Node) -> None:
        name, listed = node.child_by_field_name("name"), parts(node.child_by_field_name("superclasses"))
        outer = self._class_scope, self.bases, self.in_function
        around = self.facts.scopes[self.scope][0] if self.scope == self._class_scope else self.scope
        variables = self._type_parameters(node, generic := self.new_scope(around))
        with self.inside(scope=generic if variables else None):
            unseen = self.instance(self.term(f.MODULE, UNSEEN_MODULE))
            bases = [unseen if each.type == "call" else self.annotation(each) for each in listed]
            for each in sorted(listed, key=lambda base: "Generic[" not in word(base)):
                variables += map(self.annotation, parts(each)[1:]) if each.type == "subscript" else ()
        for each in listed:
            if each.type in ("call", "keyword_argument"):
                self.read(each)
        members = self.new_scope(generic)
        is_protocol = any(word(each).partition("[")[0].endswith("Protocol") for each in listed)
        kind, this = self.declare_type(name, members, tuple(variables), filter(None, bases), is_protocol)
        with self.inside(name, members):
            self.this, self.fields[this] = this, members
            self._class_scope, self.bases, self.in_function = members, self.several(f.ALL, bases), False
            self.field(node, "body")
        self._class_scope, self.bases, self.in_function = outer
        self._define(name, kind)

    @reads("type_alias_statement")
    def _alias(self, node: Node) -> None:
        target = self.annotation(node.child_by_field_name("right"))
        self.bind(word(node.child_by_field_name("left")).partition("[")[0], self.term(f.ALIAS, (), target))

    @reads("return_statement")
    def _return(self, node: Node) -> None:
        self.returns += self.read_all(node)

    @reads("yield")
    def _yield(self, node: Node) -> None:
        value = self.last(node)
        is_from = any(child.type == "from" for child in node.children)
        self.returns.append(self.standard("Iterator", self.element(value) if is_from else value))

    @reads("if_statement")
    def _if(self, node: Node) -> None:
        clauses = [node, *node.children_by_field_name("alternative")]
        cases = [
            (
                each.child_by_field_name("condition"),
                each.child_by_field_name("consequence") or each.child_by_field_name("body"),
            )
            for each in clauses
        ]
        self.branches(cases if clauses[-1].type == "else_clause" else [*cases, (None, None)])

    @reads("assert_statement")
    def _assert(self, node: Node) -> None:
        self.read_all(node)
        self.assume(next(iter(parts(node)), None), True)

    @reads("for_statement while_statement")
    def _loop(self, node: Node) -> None:
        self.assign(node.child_by_field_name("left"), self.element(self.field(node, "right")))
        self.branches(
            [(node.child_by_field_name("condition"), node.child_by_field_name("body")), (None, None)]
        )
        self.field(node, "alternative")

    @reads("except_clause")
    def _except(self, node: Node) -> None:
        before = self.locals.copy()
        for each in parts(node)[:-1]:
            if each.type == "as_pattern":
                self.assign(each.child_by_field_name("alias"), self.annotation(each.children[0]))
        self.branches([(None, node.children[-1])])
        self.join([before] if self.exits(node.children[-1]) else [before, self.locals])

    @reads("as_pattern")
    def _with_item(self, node: Node) -> None:
        manager = self.read(node.children[0])
        entered = [self.method(manager, name) for name in ("__enter__", "__aenter__")]
        self.assign(node.child_by_field_name("alias"), self.several(f.FIRST, entered))

    @reads("case_clause")
    def _case(self, node: Node) -> None:
        before, waiting = self.locals.copy(), [each for each in parts(node) if each.type == "case_pattern"]
        for each in waiting:
            if each.type == "identifier":
                self.assign(each, UNKNOWN)
            elif each.type != "dotted_name" or each.child_count == 1:
                waiting += parts(each)[each.type in ("class_pattern", "keyword_pattern") :]
        self.field(node, "guard")
        self.field(node, "consequence")
        self.join([before, self.locals])


READER = Statements
