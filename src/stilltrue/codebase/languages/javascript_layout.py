"""What is only layout in JavaScript, TypeScript and JSX."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from stilltrue.codebase.languages.rules import (
    KEPT_COMMA,
    Part,
    Rewrite,
    literal,
    marked,
    number,
    pieces,
    text,
    unbraced_bodies,
    unescape_quotes,
    verbatim,
    without_parentheses,
)

IGNORED = frozenset({"comment", "html_comment", ";", "empty_statement"})
_CHAINS = ("member_expression", "subscript_expression", "call_expression", "non_null_expression")
_unbraced = unbraced_bodies("statement_block", IGNORED)


def _string(node: Node, children: list[Node]) -> Sequence[Part]:
    return [literal(unescape_quotes(text(node)[1:-1]))]


def _template(node: Node, children: list[Node]) -> Sequence[Part]:
    fields = [child for child in children if child.type in ("template_substitution", "template_type")]
    return [literal(piece) if isinstance(piece, bytes) else piece for piece in pieces(node, fields)]


def _number(node: Node, children: list[Node]) -> Sequence[Part]:
    """There is one type of number, so `1.0` is `1`."""
    return [re.sub(rb"\.(?!\d)", b"", part) for part in number(node, children) if isinstance(part, bytes)]


def _keyed(node: Node, children: list[Node]) -> Sequence[Part]:
    """Quotes around a key are optional."""
    key = node.child_by_field_name("key") or node.child_by_field_name("name")
    key = key or node.child_by_field_name("property")
    if not key or key.type != "string" or not re.fullmatch(rb"[\w$\x80-\xff]+", word := text(key)[1:-1]):
        return children
    return [(key, word) if child == key else child for child in children]


def _members(node: Node, children: list[Node]) -> Sequence[Part]:
    """The members of a type may be parted by commas, semicolons or line breaks."""
    return [child for child in children if child.type != ","]


def _array(node: Node, children: list[Node]) -> Sequence[Part]:
    """A comma after no element makes a hole."""
    return [
        KEPT_COMMA if child.type == "," and children[at - 1].type in ("[", ",") else child
        for at, child in enumerate(children)
    ]


def _arrow(node: Node, children: list[Node]) -> Sequence[Part]:
    parameter = node.child_by_field_name("parameter")
    parts: list[Part] = [[b"(", child, b")"] if child == parameter else child for child in children]
    # The grammar reads `=> { a: b }` as an object, though without parentheses it is a block.
    body = children[-1]
    return [*parts[:-1], (body, [b"block", body])] if body.type == "object" else parts


def _new(node: Node, children: list[Node]) -> Sequence[Part]:
    return children if children[-1].type == "arguments" else [*children, [b"(", b")"]]


def _for(node: Node, children: list[Node]) -> Sequence[Part]:
    clauses = map(node.child_by_field_name, ("initializer", "condition", "increment"))
    header: list[Part] = [clause if clause and clause.type not in IGNORED else b";" for clause in clauses]
    return [b"for", *header, *_unbraced(node, children[-1:])]


def _chain(node: Node, children: list[Node]) -> Sequence[Part]:
    """`(a?.b).c` throws where `a?.b.c` does not."""
    link = children[0]
    if link.type != "parenthesized_expression" or children[1].type in ("optional_chain", "?."):
        return children
    while link.type == "parenthesized_expression" or link.type in _CHAINS:
        if any(child.type in ("optional_chain", "?.") for child in link.children):
            return [b"()", *children]
        link = next(child for child in link.named_children if child.type != "comment")
    return children


def _alternatives(node: Node, children: list[Node]) -> Sequence[Part]:
    return children[1:] if children[0].type in ("|", "&") else children


def _jsx_attribute(node: Node, children: list[Node]) -> Sequence[Part]:
    if children[-1].type != "string":
        return children
    return [
        *children[:-1],
        literal(text(children[-1])[1:-1].replace(b"&quot;", b'"').replace(b"&apos;", b"'")),
    ]


def _jsx_children(node: Node, children: list[Node]) -> Sequence[Part]:
    """Text as JSX reads it: a line break is a space between words, and nothing beside a tag."""
    found: list[Part] = []
    run = b""
    for piece in pieces(
        node, (c for c in children if c.type not in ("jsx_text", "html_character_reference"))
    ):
        if isinstance(piece, bytes):
            lines = piece.split(b"\n")
            if len(lines) > 1:
                lines = [lines[0].rstrip(), *(line.strip() for line in lines[1:-1]), lines[-1].lstrip()]
            run += b" ".join(filter(None, lines))
            continue
        if piece.type == "jsx_expression":
            inside = [child for child in piece.named_children if child.type != "comment"]
            if not inside:
                continue
            if inside[0].type == "string" and text(inside[0])[1:-1] == b" ":
                run += b" "
                continue
        found += literal(re.sub(rb"[ \t]+", b" ", run)), piece
        run = b""
    return found


REWRITES: dict[str, Rewrite] = {
    "string": _string,
    "template_string": _template,
    "template_literal_type": _template,
    "object": marked(b"object"),
    "regex": verbatim,
    "number": _number,
    "parenthesized_expression": without_parentheses,
    "parenthesized_type": without_parentheses,
    "arrow_function": _arrow,
    "new_expression": _new,
    "for_statement": _for,
    "jsx_attribute": _jsx_attribute,
    "jsx_element": _jsx_children,
    **dict.fromkeys(("array", "array_pattern"), _array),
    **dict.fromkeys(("object_type", "interface_body"), _members),
    **dict.fromkeys(("union_type", "intersection_type"), _alternatives),
    **dict.fromkeys(("member_expression", "subscript_expression", "call_expression"), _chain),
    **dict.fromkeys(("pair", "pair_pattern", "property_signature", "enum_assignment"), _keyed),
    **dict.fromkeys(("method_definition", "method_signature"), _keyed),
    **dict.fromkeys(("field_definition", "public_field_definition"), _keyed),
    **dict.fromkeys(("if_statement", "else_clause", "for_in_statement"), _unbraced),
    **dict.fromkeys(("while_statement", "do_statement"), _unbraced),
}
