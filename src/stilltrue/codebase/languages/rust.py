"""Rust."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from tree_sitter import Node

from stilltrue.codebase.languages import rust_impls, rust_macro_items, rust_macros
from stilltrue.codebase.languages.rules import (
    KEPT_COMMA,
    FoundSymbol,
    Language,
    Part,
    Scope,
    defines,
    literal,
    name_text,
    number,
    text,
    verbatim,
    without_parentheses,
)
from stilltrue.codebase.languages.rust_macros import COMMENTS, code_in
from stilltrue.patterns import regex

_JUMPS = ("return_expression", "break_expression", "continue_expression")
_ATTRIBUTES = frozenset({"attribute_item", "inner_attribute_item"})
_NESTED = regex(rb"(?:fn|struct|enum|const|static|type|macro_rules!)\s")
_EXTERN_SAFETY = regex(
    rb"([\n{;\]][ \t]*+(?:pub(?:\([\w: ]++\))?+[ \t]++)?+)(safe[ \t]++fn|(?:un)?safe[ \t]++static)\b"
)
_KNOWN_SAFETY = {b"safe fn": b"default fn", b"safe static": b"static ref", b"unsafe static": b"static"}


def _in_known_syntax(source: bytes) -> bytes:
    """Respell what the grammar cannot read, so that two spellings stay apart where they differ in meaning."""
    # It takes these macros' names for keywords: the 2015 edition's, and the one for inline snapshots.
    source = re.sub(rb"try(?<![\w#]try)!(?=[(\[{])", b"r#try!", source)
    source = re.sub(rb"str(?<![\w#]str)!(?=[(\[{])", b"r#str!", source)
    if b"unsafe extern" not in source:
        return source
    return _EXTERN_SAFETY.sub(lambda found: found[1] + _KNOWN_SAFETY[b" ".join(found[2].split())], source)


def _value(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    """`const _: () = {…}` is only a place for items. Those in any other value are its locals."""
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    own = name_text(name) if name else ""
    yield FoundSymbol(own, "value", name, value)
    if value and _NESTED.search(text(value)):
        yield scope._replace(node=value) if own == "_" else Scope(value, (*scope.owners, own), "function")


def _string(node: Node, children: list[Node]) -> Sequence[Part]:
    """A backslash at the end of a line swallows the indentation that follows it."""
    return [literal(re.sub(rb"(\\\\)|\\\n\s*", rb"\1", text(node)))]


def _is_doc(node: Node) -> bool:
    return node.type in _ATTRIBUTES and re.match(rb"#!?\[\s*doc\s*=", text(node)) is not None


def _attribute(node: Node, children: list[Node]) -> Sequence[Part]:
    return () if _is_doc(node) else children


def _words(node: Node) -> list[bytes]:
    return sorted(re.findall(rb"\w+", text(node)))


def _items(node: Node, children: list[Node]) -> Sequence[Part]:
    """Without stray semicolons, and with each run of imports and `mod a;` lines in one order."""
    items: list[list[Node]] = []
    for at, child in enumerate(children):
        if items and items[-1][-1].type == "attribute_item":
            items[-1].append(child)
        # The semicolon in `{ if a { b } else { c }; }` discards the block's value.
        elif child.type != "empty_statement" or (at == len(children) - 2 and _has_value(children[at - 1])):
            items.append([child])
    found: list[Node] = []
    for is_import, group in groupby(items, lambda item: _is_import(item[-1])):
        run = list(group)
        for item in sorted(run, key=lambda item: _words(item[-1])) if is_import else run:
            found += item
    return found


def _is_import(node: Node) -> bool:
    return node.type == "use_declaration" or (node.type == "mod_item" and node.children[-1].type == ";")


def _has_value(statement: Node) -> bool:
    if statement.type != "expression_statement":
        return statement.type == "macro_invocation"
    return statement.children[-1].type not in (";", "for_expression", "while_expression")


def _imports(node: Node, children: list[Node]) -> Sequence[Part]:
    return [b"{", *sorted((child for child in children if child.is_named), key=_words), b"}"]


def _statement(node: Node, children: list[Node]) -> Sequence[Part]:
    is_loop = children[0].type in ("for_expression", "while_expression")
    return children[:1] if is_loop or _is_jump(children[0]) else children


def _is_jump(node: Node) -> bool:
    """The grammar reads `break (a, b)` as a call of `break`, and `break -a` as a subtraction."""
    while node.type not in _JUMPS and node.type.endswith("_expression") and (first := node.child(0)):
        node = first
    return node.type in _JUMPS


def _unbraced(node: Node) -> Node:
    """The expression in `{ expression }`."""
    while node.type == "block" and len(inside := code_in(node)) == 3:
        only = inside[1]
        if only.type == "expression_statement":
            if len(_statement(only, code_in(only))) > 1:
                break
            only = only.children[0]
        elif only.type.endswith(("_declaration", "_item", "_statement")):
            break
        node = only
    return node


def _ends_in_body(node: Node, children: list[Node]) -> Sequence[Part]:
    *head, body = children[:-1] if children[-1].type == "," else children
    return [*head, _unbraced(body)]


def _tuple(node: Node, children: list[Node]) -> Sequence[Part]:
    if len(children) == 4 and children[2].type == ",":
        return [*children[:2], KEPT_COMMA, children[3]]
    return children if children[1].type == "remaining_field_pattern" else without_parentheses(node, children)


def _call(node: Node, children: list[Node]) -> Sequence[Part]:
    """`(self.f)()` calls a field, and `self.f()` a method."""
    callee = children[0]
    while callee.type == "parenthesized_expression":
        callee = code_in(callee)[1]
    calls_field = callee.type == "field_expression" and children[0].type == "parenthesized_expression"
    return [b"()", *children] if calls_field else children


def _alternatives(node: Node, children: list[Node]) -> Sequence[Part]:
    return children[1:] if children[0].type == "|" else children


def _abi(node: Node, children: list[Node]) -> Sequence[Part]:
    return children if len(children) > 1 else [*children, literal(b'"C"')]


LANGUAGE = Language(
    separator="::",
    finders={
        "function_item": defines("function", body="body", members="body"),
        "function_signature_item": defines("function"),
        "struct_item": defines("type", members="body"),
        "union_item": defines("type", members="body"),
        "enum_item": defines("type", members="body"),
        "trait_item": defines("type", body="body", members="body"),
        "type_item": defines("type"),
        "associated_type": defines("type"),
        "enum_variant": defines("variant", members="body"),
        "field_declaration": defines("field"),
        "const_item": _value,
        "static_item": _value,
        "mod_item": defines("module", body="body", members="body"),
        "impl_item": rust_impls.impl,
        "macro_definition": rust_macros.definition,
        "macro_invocation": rust_macro_items.invocation,
        "token_tree": rust_macro_items.items,
    },
    transparent=frozenset({"foreign_mod_item", "declaration_list", "expression_statement"}),
    attributes=frozenset({"attribute_item"}),
    nested=_NESTED,
    unparsed=frozenset({"token_tree"}),
    macros_end_in_bang=True,
    prepare=_in_known_syntax,
    ignored=COMMENTS,
    nests_anywhere=True,
    string=rb'\bb?r(?P<marks>#*+)".*?(?:"(?P=marks)|\Z)|'
    rb""""(?:\\.|[^"\\])*+"|'(?:\\.[^'\n]{0,8}|[^\\\n][\x80-\xbf]*+)'""",
    needs_semicolons=True,
    rewrites={
        "source_file": _items,
        "declaration_list": _items,
        "block": _items,
        "use_list": _imports,
        "attribute_item": _attribute,
        "inner_attribute_item": _attribute,
        "string_literal": _string,
        "raw_string_literal": verbatim,
        "integer_literal": number,
        "float_literal": number,
        "expression_statement": _statement,
        "parenthesized_expression": without_parentheses,
        "call_expression": _call,
        "tuple_expression": _tuple,
        "tuple_pattern": _tuple,
        "tuple_type": _tuple,
        "closure_expression": _ends_in_body,
        "match_arm": _ends_in_body,
        "or_pattern": _alternatives,
        "extern_modifier": _abi,
        "macro_definition": rust_macros.rules,
        "macro_invocation": rust_macros.call,
        "token_tree": rust_macros.tokens,
        "token_tree_pattern": rust_macros.pattern,
        "token_repetition": rust_macros.repetition,
        "token_repetition_pattern": rust_macros.repetition,
    },
)
