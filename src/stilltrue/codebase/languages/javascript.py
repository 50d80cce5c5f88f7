"""What defines a symbol in JavaScript and TypeScript, whose grammars share their names for things."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from stilltrue.codebase.languages.javascript_layout import IGNORED, REWRITES
from stilltrue.codebase.languages.rules import (
    QUOTED,
    REGEX_LITERAL,
    FoundSymbol,
    Language,
    Scope,
    defines,
    name_text,
    text,
)

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_CASTS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")


def _key(node: Node) -> str:
    """A name that needs its quotes keeps them."""
    if node.type != "string":
        return name_text(node).replace('"', "'")
    name = text(node)[1:-1].decode(errors="replace")
    return name if re.fullmatch(r"[\w$-]+", name) else f"'{name}'"


def _uncast(node: Node | None) -> Node | None:
    while node and node.type in _CASTS:
        node = next((child for child in node.named_children if child.type != "comment"), None)
    return node


def _bound(name: str, name_node: Node | None, value: Node | None, kind: str) -> FoundSymbol:
    """A name takes its kind from the value that it is given."""
    inner = _uncast(value)
    if inner and inner.type in (*_FUNCTIONS, "class"):
        body = inner.child_by_field_name("body")
        members = body if body and body.type in ("statement_block", "class_body") else None
        return FoundSymbol(name, "type" if inner.type == "class" else "function", name_node, body, members)
    return FoundSymbol(name, kind, name_node, value, inner if inner and inner.type == "object" else None)


def _handed_over(value: Node | None) -> Iterable[Node]:
    """The objects in `freeze({…})`, `store("cart", {…})` and `create(persist((set) => ({…})))`."""
    waiting = [value]
    while waiting:
        node = _uncast(waiting.pop())
        if node is None:
            continue
        if node.type == "object":
            yield node
        elif node.type in ("call_expression", "new_expression", "arrow_function"):
            waiting += filter(None, map(node.child_by_field_name, ("arguments", "body")))
        elif node.type == "arguments":
            waiting += node.named_children


def _object_types(written: Node | None) -> Iterable[Node]:
    """The `{…}` in a type such as `Readonly<{…}>` or `Base & {…}`."""
    waiting = [written] if written else []
    for node in waiting:
        inner = [child for child in node.named_children if child.type != "comment"]
        if node.type == "object_type":
            yield node
        elif node.type in ("type_annotation", "parenthesized_type", "intersection_type"):
            waiting += inner
        elif node.type == "generic_type":
            waiting += inner[-1:]
        elif node.type == "type_arguments":
            waiting += inner[:1]


def _variable(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    target, value = node.children[0], node.child_by_field_name("value")
    if target.type == "identifier":
        found = _bound(name_text(target), target, value, "value")
        if scope.kind != "function" or found.kind != "value":
            yield found
        if scope.kind != "function" and found.kind == "value" and not found.members:
            # As locals are, they are no part of any signature.
            holders = _handed_over(value) if value else _object_types(node.child_by_field_name("type"))
            yield from (Scope(each, (*scope.owners, found.name), "function") for each in holders)
        return
    patterns = [] if scope.kind == "function" else [target]
    for pattern in patterns:
        if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
            # The name is also the key that picks the value, so it stays in the fingerprint.
            yield FoundSymbol(name_text(pattern), "value", None, value)
        elif inner := pattern.child_by_field_name("value") or pattern.child_by_field_name("left"):
            patterns.append(inner)
        else:
            patterns += pattern.named_children


def _member(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    field = node.child_by_field_name
    name = field("name") or field("property") or field("key")
    if not name:
        return
    if node.type.startswith(("method_", "abstract_method_")):
        yield FoundSymbol(_key(name), "function", name, field("body"), field("body"))
    else:
        yield _bound(_key(name), name, field("value"), "field")


def _enum(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if not name or not body:
        return
    yield FoundSymbol(name_text(name), "type", name)
    for member in body.named_children:
        if member.type not in ("comment", "ERROR"):
            key = member.child_by_field_name("name") or member
            yield FoundSymbol(_key(key), "variant", key, owners=(name_text(name),), nodes=[member])


def _alias(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if name:
        members = value if value and value.type == "object_type" else None
        yield FoundSymbol(name_text(name), "type", name, members=members)
        if not members:
            yield from (
                Scope(each, (*scope.owners, name_text(name)), "type") for each in _object_types(value)
            )


def _namespace(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name:
        *owners, own = [_key(name)] if name.type == "string" else name_text(name).split(".")
        yield FoundSymbol(own, "module", name, body, body, tuple(owners))


def _assignment(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    """`exports.f = …`, `module.exports = {…}` and `Queue.prototype.drain = function…`."""
    target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    if scope.kind != "module" or not target or not value or target.type != "member_expression":
        return
    path = name_text(target)
    if not re.fullmatch(r"[\w$.]+", path):
        return
    if path == "module.exports":
        yield from [scope._replace(node=value)] if value.type == "object" else _default(value, scope)
        return
    exported = re.match(r"(module\.)?exports\.", path)
    *owners, own = [
        part for part in path[exported.end() if exported else 0 :].split(".") if part != "prototype"
    ] or [path]
    found = _bound(own, target, value, "value")
    # `exports.f = f` only passes on what is defined elsewhere.
    if found.kind != "value" or (exported and value.type != "identifier"):
        yield found._replace(owners=tuple(owners))


def _default(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    name = node.child_by_field_name("name")
    if node.type != "identifier":
        yield _bound(name_text(name) if name else "default", name, node, "value")


def _expression(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    """The value of `export default`, or a function that is called at once to make a private scope."""
    before = node.prev_sibling if scope.kind == "module" else None
    if before and before.type == "default":
        yield from _default(node, scope)
    elif scope.kind == "module":
        call = _uncast(node)
        callee = _uncast(call.child_by_field_name("function")) if call else None
        if callee and callee.type in _FUNCTIONS and (body := callee.child_by_field_name("body")):
            yield scope._replace(node=body)


def _is_jsx_text(node: Node) -> bool:
    """The grammar stops reading text at a bare `&`, and takes a `//` after it for a comment."""
    if node.type != "comment":
        return False
    around = node.parent
    while around and around.is_error:
        around = around.parent
    return b"</" in text(node) or bool(around and around.type == "jsx_element")


LANGUAGE = Language(
    separator=".",
    finders={
        "function_declaration": defines("function", body="body", members="body"),
        "generator_function_declaration": defines("function", body="body", members="body"),
        "function_signature": defines("function"),
        "class_declaration": defines("type", body="body", members="body"),
        "abstract_class_declaration": defines("type", body="body", members="body"),
        "interface_declaration": defines("type", members="body"),
        "type_alias_declaration": _alias,
        "enum_declaration": _enum,
        "internal_module": _namespace,
        "module": _namespace,
        "variable_declarator": _variable,
        "assignment_expression": _assignment,
        **dict.fromkeys(("method_definition", "method_signature", "abstract_method_signature"), _member),
        **dict.fromkeys(
            ("field_definition", "public_field_definition", "property_signature", "pair"), _member
        ),
        **dict.fromkeys((*_FUNCTIONS, *_CASTS, "class", "object", "array"), _expression),
        **dict.fromkeys(("call_expression", "new_expression"), _expression),
    },
    wrappers=frozenset(
        {"export_statement", "ambient_declaration", "lexical_declaration", "variable_declaration"}
    ),
    transparent=frozenset({"expression_statement", "statement_block"}),
    attributes=frozenset({"decorator"}),
    nested=re.compile(rb"=>|function|class\s"),
    ignored=IGNORED,
    rewrites=REWRITES,
    # A bare URL is text of JSX, and starts no comment.
    string=b"|".join((rb"`(?:\\.|[^`\\])*+`|\bhttps?://", QUOTED, REGEX_LITERAL)),
    is_misread=_is_jsx_text,
)
