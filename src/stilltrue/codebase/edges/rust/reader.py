"""Items: what a Rust file declares and imports."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from stilltrue.codebase.edges import facts as f
from stilltrue.codebase.edges.facts import UNKNOWN, Signature
from stilltrue.codebase.edges.reading import parts, reads, word
from stilltrue.codebase.edges.rust.macros import Macros
from stilltrue.codebase.edges.rust.types import name_of
from stilltrue.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

_REACHING_OUT = regex(rb"\b(?:impl|use|mod|extern|macro_rules)\b")
# A function's name and, going by the indentation, its body.
_FUNCTION = regex(
    rb"\n([ \t]*+)(?:pub\S* )?(?:(?:const|async|unsafe) )*+fn (\w++).*+"
    rb"(?:(?<![{;}])(?:\n\1[ \t].*+)*+\n\1(?=[)>{]|where\b).*+){0,3}+"
    rb"(?<=\{)((?:\n\1[ \t].*+|\n(?=\n))*+)(?=\n\1\}\n)"
)


class Items(Macros):
    _members = -1  # the scope that the items of an `impl` or a trait go to, which code cannot see into

    def _declare(self, key: str, term: int) -> None:
        scope = self._members if self._members >= 0 else self.scope
        if self.facts.terms[self.names(scope).get(key, UNKNOWN)][0] == f.MEMBER:
            del self.names(scope)[key]  # an import of a namesake of another kind
        self.bind(key, term, scope, f.EITHER)

    @staticmethod
    def hollowed(source: bytes, wanted: str) -> bytes:
        names = {each.encode() for each in re.findall(r"\w+", wanted, re.ASCII)}

        def hollow(found: re.Match[bytes]) -> bytes:
            is_read = found[2] in names or b"fn " in found[3] or _REACHING_OUT.search(found[3])
            return found[0] if is_read else found[0].removesuffix(found[3])

        return _FUNCTION.sub(hollow, b"\n" + source)

    def reaches_out(self, body: bytes) -> bool:
        return bool(_REACHING_OUT.search(body))

    @reads("function_item function_signature_item")
    def _function(self, node: Node) -> None:
        name, members = node.child_by_field_name("name"), self._members
        with self.inside(name, self.new_scope(self.scope)):
            self._members, self.locals = -1, {}
            variables, parameters, flags = self.generics(node), [], 0
            for each in parts(node.child_by_field_name("parameters")):
                pattern = each.child_by_field_name("pattern")
                if each.type == "self_parameter" or (pattern and word(pattern).split()[-1] == "self"):
                    flags, self.locals["self"] = f.METHOD, self.field(each, "type") or self.this
                elif each.type != "attribute_item":
                    parameters.append(self.field(each, "type"))
                    self.match(pattern, parameters[-1])
            result = self.field(node, "return_type")
            self.declared_body(node.child_by_field_name("body"), result)
        self._members = members
        if any(each.type == "function_modifiers" and "async" in word(each) for each in node.children[:2]):
            result = self.standard(":Async", result)
        signature = Signature(tuple(parameters), result, variables, (), len(parameters), flags)
        self._declare(name_of(name), self.named(name, self.function(signature)))

    @reads("const_item static_item")
    def _value(self, node: Node) -> None:
        name, declared = node.child_by_field_name("name"), self.field(node, "type")
        with self.inside(name):
            self.body(node.child_by_field_name("value"), declared)
        self._declare(
            name_of(name),
            self.named(name, self.standard(self.wrapper, declared) if self.wrapper else declared),
        )

    @reads("type_item")
    def _alias(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        with self.inside(scope=self.new_scope(self.scope)):
            alias = self.term(f.ALIAS, self.generics(node), self.field(node, "type"))
        self._declare(f":{word(name)}", self.named(name, alias))

    @reads("struct_item union_item enum_item")
    def _record(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        members = self.new_scope(-1)
        with self.inside(scope=self.new_scope(self.scope)):
            variables = self.generics(node)
            kind, _ = self.declare_type(name, members, variables)
            made = self.instance(kind, *variables)
            self.bind(":Self", kind)
            if node.type == "enum_item":
                for variant in parts(body):
                    if own := variant.child_by_field_name("name"):
                        value = self._constructor(own, variant.child_by_field_name("body"), made, variables)
                        self.names(members).update({word(own): value, f":{word(own)}": value})
            else:
                self.names(members).update({f".{key}": term for key, term in self._fields(body).items()})
                value = self._constructor(name, body, made, variables)
        self._declare(f":{word(name)}", kind)
        if node.type == "struct_item" and (body is None or body.type == "ordered_field_declaration_list"):
            self._declare(word(name), value)

    def _fields(self, body: Node | None) -> dict[str, int]:
        if body and body.type == "ordered_field_declaration_list":
            return {str(at): self.read(each) for at, each in enumerate(body.children_by_field_name("type"))}
        fields = (each for each in parts(body) if each.type == "field_declaration")
        return {name_of(each.child_by_field_name("name")): self.field(each, "type") for each in fields}

    def _constructor(
        self, name: Node | None, body: Node | None, made: int, variables: tuple[int, ...]
    ) -> int:
        fields = self._fields(body)
        signature = Signature(tuple(fields.values()), made, variables, tuple(fields))
        return self.named(name, self.function(signature) if body else made)

    @reads("trait_item")
    def _trait(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        members = self.new_scope(-1)
        with self.inside(scope=self.new_scope(self.scope)):
            variables = self.generics(node)
            for each in parts(body):
                if each.type == "associated_type":
                    # It stands for itself until an implementation or a bound says what it is.
                    own, bounds = word(each.child_by_field_name("name")), self.field(each, "bounds")
                    variables += (self.variable(own, bounds, default=len(self.facts.terms)),)
                    self.bind(f":{own}", variables[-1], members)
            bases = self.read_all(node.child_by_field_name("bounds"))
            kind, self.this = self.declare_type(name, members, variables, bases, is_interface=True)
            self.bind(":Self", self.this)
            self._read_members(body, members)
        self._declare(f":{word(name)}", kind)

    @reads("impl_item")
    def _impl(self, node: Node) -> None:
        body, target = node.child_by_field_name("body"), node.child_by_field_name("type")
        members = self.new_scope(-1)
        with self.inside(scope=self.new_scope(self.scope)):
            variables = self.generics(node)
            self.this = self.read(target)
            self.bind(":Self", self.term(f.STATIC, self.this))
            self._read_members(body, members)
            trait = self.path(node.child_by_field_name("trait"))
            # `impl<T: Sink> Sink for &mut T` adds nothing to what T has.
            if word(target).split()[-1].lstrip("&") in map(self._own_name, variables) and "&" in word(target):
                self.facts.extensions.append((UNKNOWN, members, self.instance(trait)))
                return
            types = [(key[1:], self.instance(t)) for key, t in self.names(members).items() if key[0] == ":"]
            if trait and types:
                operation, *operands = self.facts.terms[trait]
                generic, given = operands[:2] if operation == f.APPLY else (trait, ())
                trait = self.term(f.APPLY, generic, given, tuple(types))
            self.facts.extensions.append((self.this, members, self.instance(trait)))

    def _own_name(self, variable: int) -> str:
        return str(self.facts.terms[variable][1])

    def _read_members(self, body: Node | None, members: int) -> None:
        outer, self._members = self._members, members
        self.read(body)
        self._members = outer

    @reads("mod_item")
    def _module(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body:
            with self.inside(scope=self.new_scope(-1)):
                self.modules.append((name_of(name), self.scope))
                self.read(body)
                module = self.named(name, self.term(f.SCOPE, self.modules.pop()[1]))
        else:
            folder = "/".join(own for own, _ in self.modules[1:])
            module = self.term(f.MODULE, "mod", folder, name_of(name), _path_of(node), self.modules[-1][1])
            self.facts.imports.append(module)
        self._declare(f":{name_of(name)}", module)

    @reads("extern_crate_declaration")
    def _extern_crate(self, node: Node) -> None:
        name = word(node.child_by_field_name("name"))
        crate = self.term(f.MODULE, "crate") if name == "self" else self.term(f.MODULE, "extern", name)
        self._declare(f":{word(node.child_by_field_name('alias')) or name}", crate)

    @reads("use_declaration")
    def _use(self, node: Node) -> None:
        self._import(node.child_by_field_name("argument"), [])

    def _import(self, tree: Node | None, prefix: list[str]) -> None:
        if tree is None:
            return
        if tree.type in ("use_list", "scoped_use_list"):
            prefix = prefix + _segments(tree.child_by_field_name("path"))
            for each in parts(tree.child_by_field_name("list") or tree):
                self._import(each, prefix)
            return
        is_plain = tree.type not in ("use_wildcard", "use_as_clause")
        path = prefix + _segments(tree if is_plain else next(iter(parts(tree)), None))
        spaces = (":",) if path[-1:] == ["self"] or tree.type == "use_wildcard" else (":", "", "!")
        path = path[:-1] if len(path) > 1 and path[-1] == "self" else path
        if not path:
            return
        alias = name_of(tree.child_by_field_name("alias")) or path[-1]
        for space in spaces:
            term = self._imported(path, space, alias)
            self.facts.imports.append(term)
            if tree.type == "use_wildcard":
                self.glob(term)
            elif (earlier := self.names().get(space + alias)) is None or self.facts.terms[earlier][
                0
            ] != f.NAMED:
                self.bind(space + alias, term, twins=f.EITHER)

    def _imported(self, path: list[str], space: str, alias: str) -> int:
        first, *rest = path[path[0] == "self" and len(path) > 1 and path[1] == "super" :]
        if first in ("self", "super"):
            rest = [name for name in rest if name != "super"]
            term = self.ancestor(path.count("super"))
        elif first == "crate":
            term = self.term(f.MODULE, "crate")
        elif not first and rest:
            term = self.term(f.MODULE, "extern", rest.pop(0))
        elif first == alias and rest:  # `use anyhow::anyhow`, which must not find itself
            term = self.term(f.MODULE, "own or extern", first, self.scope)
        else:
            term = self.name((":" if rest else space) + first)
        for at, name in enumerate(rest, 1):
            term = self.member(term, (space if at == len(rest) else ":") + name)
        return term


def _segments(path: Node | None) -> list[str]:
    return [name.strip().removeprefix("r#") for name in word(path).split("::")] if path else []


def _path_of(module: Node) -> str:
    """What `#[path = "…"]` says."""
    before = module.prev_named_sibling
    while before and (before.type == "attribute_item" or before.is_extra):
        if found := re.match(r'#\[(?:cfg_attr\(.*,)?\s*path\s*=\s*"([^"]*)"', word(before)):
            return found[1]
        before = before.prev_named_sibling
    return ""


READER = Items
