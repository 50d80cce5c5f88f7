"""Declarations, imports and exports."""

from __future__ import annotations

import re
from itertools import islice
from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN
from stilltrue.codebase.edges.javascript.expressions import Expressions
from stilltrue.codebase.edges.javascript.types import EXPORTS, key_of
from stilltrue.codebase.edges.reading import parts, reads, word
from stilltrue.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

WHOLE = "="  # the key of what `module.exports` is set to
GLOBALS = "globals"

OF_MODULES = regex(rb"exports\b|(?:require|import)\s*[(</]")
SETS_A_MEMBER = regex(rb"\.\s*+[^\s.=(),;]++\s*+[-+*/%&|^?<>]*+=(?!=)")


class Declarations(Expressions):
    def begin(self) -> None:
        super().begin()
        self._exports = EXPORTS
        self._untyped: dict[int, set[str]] = {}  # each scope's variables whose type is what they are given
        source = self.parsed.source
        # A file of declarations that is no module declares globals.
        declares = source.startswith(b"declare ") or b"\ndeclare " in source
        if declares and not re.search(rb"(?m)^(?:import|export)\b", source):
            self.facts.shares.append((GLOBALS, self.top))
        self._prototyped = set(
            re.findall(rb"\b(\w+)\.prototype\b", source) if b".prototype" in source else ()
        )

    def reaches_out(self, body: bytes) -> bool:
        if self.this in self.fields and b"this" in body and SETS_A_MEMBER.search(body):
            return True
        scope, settable = self.scope, list[str]()
        while scope >= 0:
            settable += self._untyped.get(scope, ())
            scope = self.facts.scopes[scope][0]
        return any(name.encode() in body for name in settable) or bool(OF_MODULES.search(body))

    @reads("function_declaration generator_function_declaration function_signature")
    def _function_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name and name.text in self._prototyped:  # a class, written as before there were any
            kind, this = self.declare_type(name, members := self.new_scope(-1))
            self.with_fields(kind, this)
            self.bind("constructor", self.function_of(node, name, this=this), members)
        else:
            kind = self.named(name, self.function_of(node, name, this=UNKNOWN))
        self.declare(word(name), kind)
        return kind

    @reads("variable_declarator")
    def _declarator(self, node: Node) -> None:
        target, written, value = node.children[0], *map(node.child_by_field_name, ("type", "value"))
        declared = self.read(written)
        with self.inside(target):
            given = self.expecting(declared, value)
        scope = self.scope
        if node.parent and node.parent.type == "variable_declaration":
            self.scope = self._function_scope()
        self.match(target, declared if written else given)
        if not written and not given and node.parent and node.parent.children[0].type != "const":
            self._untyped.setdefault(self.scope, set()).add(word(target))
        self.scope = scope

    def _function_scope(self) -> int:
        scope = self.scope
        while scope != self.top and scope not in self.function_scopes:
            scope = self.facts.scopes[scope][0]
        return scope

    @reads("assignment_expression augmented_assignment_expression")
    def _assignment(self, node: Node) -> int:
        target, value = node.children[0], node.children[-1]
        path = word(target)
        self.locals.pop(path, None)
        if path == "module.exports":
            self.bind(WHOLE, term := self._default(value), EXPORTS)
            return term
        if target.type != "member_expression":
            term = self.expecting(held := self.read(target), value)
            scope = self.scope
            while scope >= 0 and path not in self.names(scope):
                scope = self.facts.scopes[scope][0]
            if path in self._untyped.get(scope, ()):
                self.bind(path, term, scope, f.EITHER)
            return self.several(f.FIRST, (term, held))
        owner, key = self.read(target.children[0]), word(target.children[-1])
        is_export = word(target.children[0]) in ("exports", "module.exports")
        with self.inside(target):
            if value.type == "function_expression":
                this = self.term(f.SCOPE, EXPORTS) if is_export else owner
                term = self.function_of(value, None, self.member(owner, key) * (owner == self.this), this)
            else:
                term = self.expecting(self.member(owner, key), value)
        if is_export:
            self.bind(key, self.named(target, term), EXPORTS, f.EITHER)
        elif owner == self.this:
            self.set_field(key, term)
        elif self.symbol(target) != f.NO_SYMBOL:
            self.bind(key, self.named(target, term), members := self.new_scope(-1))
            self.facts.extensions.append((owner, members, UNKNOWN))
        return term

    def _default(self, value: Node) -> int:
        """Its symbol is known by its own name if it has one, and else by where it or its statement starts."""
        places = (
            value.child_by_field_name("name"),
            value,
            value.parent if value.type != "identifier" else None,
        )
        name = next((each for each in places if self.symbol(each) != f.NO_SYMBOL), None)
        with self.inside(name):
            return self.named(name, self.read(value))

    @reads("import_statement")
    def _import(self, node: Node) -> None:
        for clause in parts(node):
            if clause.type == "import_require_clause":
                self._alias(word(clause.children[0]), self._module(clause, "require"), "")
        module = self._module(node)
        for each in (
            each for clause in parts(node) if clause.type == "import_clause" for each in parts(clause)
        ):
            if each.type == "named_imports":
                for specifier in parts(each):
                    name, alias = map(specifier.child_by_field_name, ("name", "alias"))
                    self._alias(word(alias or name), module, key_of(name))
            else:
                self._alias(word(each).split()[-1], module, "default" if each.type == "identifier" else "")

    def _module(self, node: Node, how: str = "import") -> int:
        if source := node.child_by_field_name("source"):
            self.facts.imports.append(module := self.term(f.MODULE, key_of(source), how))
            return module
        return UNKNOWN

    def _alias(self, own: str, module: int, name: str, scope: int | None = None) -> None:
        for space in ("", ":"):
            self.facts.imports.append(term := self.member(module, space + name) if name else module)
            self.bind(space + own, term, scope)

    @reads("export_statement")
    def _export(self, node: Node) -> None:
        self.read_all_of(node, "decorator")
        module, marks = self._module(node), {child.type for child in node.children}
        if declaration := node.child_by_field_name("declaration"):
            count = len(self.names())
            self.read(declaration)
            name = word(declaration.child_by_field_name("name"))
            for key in [name, f":{name}"] if name else list(islice(self.names(), count, None)):
                exported = key.replace(name, "default") if "default" in marks else key
                self.names(self._exports)[exported] = self.name(key)
        elif "default" in marks or "=" in marks:
            value = parts(node)[-1]
            self.bind("default" if "default" in marks else WHOLE, term := self._default(value), self._exports)
            self.bind(
                ":default",
                self.name(f":{word(value)}") if value.type == "identifier" else term,
                self._exports,
            )
        elif "*" in marks:
            self.glob(module, self._exports)
        for clause in parts(node):
            if clause.type == "namespace_export":
                self._alias(word(clause).split()[-1], module, "", self._exports)
            for specifier in parts(clause) if clause.type == "export_clause" else ():
                name, alias = (key_of(specifier.child_by_field_name(each)) for each in ("name", "alias"))
                if module:
                    self._alias(alias or name, module, name, self._exports)
                for space in () if module else ("", ":"):
                    self.bind(space + (alias or name), self.name(space + name), self._exports)

    @reads("internal_module module")
    def _namespace(self, node: Node) -> None:
        name, outer = node.child_by_field_name("name"), self._exports
        self._exports = self.new_scope(-1)
        with self.inside(scope=self.new_scope(self.scope)):
            self.read_all(node.child_by_field_name("body"))
            is_ambient = node.parent and node.parent.type == "ambient_declaration"
            namespace = self.named(name, self.term(f.SCOPE, self.scope if is_ambient else self._exports))
        self._exports = outer
        self.declare(word(name), namespace)
        self.declare(f":{word(name)}", namespace)

    @reads("ambient_declaration")
    def _ambient(self, node: Node) -> None:
        if not any(child.type == "global" for child in node.children):
            self.read_all(node)
            return
        with self.inside(scope=self.new_scope(self.scope)):
            self.read_all(node.children[-1])
            self.facts.shares.append((GLOBALS, self.scope))


READER = Declarations
