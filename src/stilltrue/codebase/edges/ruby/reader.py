"""What a Ruby file defines and calls. The key of a class's own method starts with a dot."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.reading import Reader, parts, reads, word

if TYPE_CHECKING:
    from tree_sitter import Node

OWN, EXTENDED = "$own", "$extended"  # among a class's members: its definition, and what it is extended by
_OTHER_SELF = (
    "instance_eval",
    "instance_exec",
    "class_eval",
    "class_exec",
    "module_eval",
    "define_method",
    "new",
)


class Ruby(Reader):
    def begin(self) -> None:
        self._nesting: tuple[str, ...] = ()
        self._members, self._kind, self._method = 0, UNKNOWN, ""
        self._prefixes: tuple[str, ...] = ("",)  # of the keys of a plain `def`
        self._bases: list[int] = []

    @reads("class module")
    def _class(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        parent = (
            self.instance(self.last(given)) if (given := node.child_by_field_name("superclass")) else UNKNOWN
        )
        path = word(name)
        is_absolute = not self._nesting or path.startswith(("::", f"{self._nesting[0]}::"))
        path = path.removeprefix("::") if is_absolute else f"{self._nesting[-1]}::{path}"
        outer = self._nesting, self._members, self._kind, self._prefixes, self._bases
        self._nesting, self._members, self._prefixes = (*self._nesting, path), self.new_scope(-1), ("",)
        self._kind, self._bases = self.term(f.MODULE, "constant", (), path), [parent]
        self.bind(
            OWN, self.declare_type(name, self.new_scope(-1), (), (), node.type == "module")[0], self._members
        )
        self.facts.shares.append((path, self._members))
        with self.inside(name):
            self.this, self.locals = self._kind, {}
            self.field(node, "body")
        self.facts.extensions.extend((self._kind, self._members, base) for base in reversed(self._bases))
        self._nesting, self._members, self._kind, self._prefixes, self._bases = outer

    @reads("singleton_class")
    def _singleton(self, node: Node) -> None:
        outer, self._prefixes = (
            self._prefixes,
            (".",) if word(node.child_by_field_name("value")) == "self" else (),
        )
        self.field(node, "body")
        self._prefixes = outer

    @reads("method singleton_method")
    def _definition(self, node: Node) -> None:
        name, owner = node.child_by_field_name("name"), word(node.child_by_field_name("object"))
        is_own = owner == "self" or any(path.rpartition(":")[2] == owner for path in self._nesting[-1:])
        prefixes = self._prefixes if not owner else (".",) if is_own else ()
        outer, self._method = self._method, word(name)
        with self.inside(name):
            self.this = UNKNOWN if not prefixes else self._kind if prefixes[0] else self.instance(self._kind)
            self.locals = {}
            self.field(node, "parameters")
            result = self.body(node.child_by_field_name("body"), UNKNOWN)
        self._method = outer
        if self.symbol(name) != f.NO_SYMBOL:
            self._define(name, word(name), result, prefixes)

    def _define(self, name: Node | None, key: str, result: int, prefixes: tuple[str, ...]) -> None:
        for prefix in prefixes:
            self.bind(
                prefix + key, self.named(name, self.function(Signature((), result))), self._members, f.EITHER
            )

    @reads("constant scope_resolution")
    def _constant(self, node: Node) -> int:
        path = word(node)
        return self.term(
            f.MODULE, "constant", () if path[:2] == "::" else self._nesting, path.removeprefix("::")
        )

    @reads("self")
    def _self(self, node: Node) -> int:
        return self.this

    @reads("super")
    def _super(self, node: Node) -> int:
        return self.call(self.this and self.term(f.INHERITED, self.this, self._method), (), node)

    @reads("instance_variable")
    def _instance_variable(self, node: Node) -> int:
        return self.member(self.this, word(node))

    @reads("identifier")
    def _name(self, node: Node) -> int:
        if (name := word(node)) == "module_function":
            self._prefixes = "", "."
        return self.locals[name] if name in self.locals else self.call(self._bare(name), (), node)

    def _bare(self, name: str) -> int:
        if name == "new":
            return self.this
        return self.member(self.this, name) if self._nesting else self.name(name)

    @reads("call")
    def _call(self, node: Node) -> int:
        receiver, method, listed, block = map(
            node.child_by_field_name, ("receiver", "method", "arguments", "block")
        )
        owner, name, arguments = self.read(receiver), word(method), self.read_all(listed)
        with self.inside():
            self.this = UNKNOWN if name in _OTHER_SELF else self.this
            self.read(block)
        if method is None or method.type == "super":
            return self.read(method)
        if receiver is None:
            self._declaration(name, parts(listed), arguments)
        if name == "class" and receiver:
            return self.term(f.STATIC, owner)
        if name == "new":
            return self.call(owner if receiver else self.this, arguments, method)
        is_set = node.parent and node.parent.type == "assignment" and node.parent.children[0] == node
        return self.call(
            self.member(owner, name + "=" * bool(is_set)) if receiver else self._bare(name), arguments, method
        )

    def _declaration(self, name: str, given: list[Node], arguments: tuple[int, ...]) -> None:
        """The calls that are Ruby's way to declare."""
        if name in ("require", "require_relative", "autoload") and given and given[-1].type == "string":
            self.facts.imports.append(module := self.term(f.MODULE, name, word(given[-1])[1:-1]))
            self.glob(module, 0)
        elif name == "include" and not self._method:
            self._bases += map(self.instance, arguments)
        elif name == "extend" and self._nesting and not self._method:
            self.bind(EXTENDED, self.several(f.ALL, map(self.instance, arguments)), self._members)
        for each in given if name in ("attr_reader", "attr_accessor", "module_function") else ():
            key, this = word(each)[1:], self.instance(self._kind)
            if name == "module_function":
                self.bind(f".{key}", self.member(this, key), self._members)
            else:
                self._define(each, key, self.member(this, f"@{key}"), self._prefixes)

    @reads("assignment operator_assignment")
    def _assignment(self, node: Node) -> int:
        target = node.children[0]
        with self.inside(target):
            value = self.field(node, "right")
        if target.type == "identifier":
            self.locals[word(target)] = self.several(
                f.EITHER, (self.locals.get(word(target), UNKNOWN), value)
            )
        elif target.type == "instance_variable" and self.this:
            self.bind("." * (self.this == self._kind) + word(target), value, self._members, f.EITHER)
        elif target.type == "constant":
            self.bind(f":{word(target)}", value, self._members, f.EITHER)
        else:
            self.read(target)
        return value

    @reads("method_parameters block_parameters lambda_parameters destructured_parameter exception_variable")
    @reads("left_assignment_list destructured_left_assignment rest_assignment array_pattern hash_pattern")
    def _variables(self, node: Node) -> None:
        for each in parts(node):
            if name := each if each.type == "identifier" else each.child_by_field_name("name"):
                self.locals[word(name)] = UNKNOWN
            self.read(each)

    @reads("for in_clause")
    def _loop(self, node: Node) -> None:
        self.locals[word(node.child_by_field_name("pattern"))] = UNKNOWN
        self.read_all(node)

    @reads("body_statement parenthesized_statements argument_list")
    def _statements(self, node: Node) -> int:
        return self.last(node)

    @reads("return")
    def _return(self, node: Node) -> None:
        self.returns += self.read_all(node)

    @reads("alias undef")
    def _alias(self, node: Node) -> None:
        if node.type == "alias" and self._nesting and self._prefixes == ("",):
            new, old = (word(node.child_by_field_name(each)).lstrip(":") for each in ("name", "alias"))
            self.bind(new, self.names(self._members).get(old, UNKNOWN), self._members)


READER = Ruby
