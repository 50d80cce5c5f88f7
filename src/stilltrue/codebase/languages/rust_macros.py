"""Rust's macros, whose insides the grammar leaves as bare tokens."""

from collections.abc import Iterable, Sequence

from tree_sitter import Node

from stilltrue.codebase.languages.rules import (
    KEPT_COMMA,
    FoundSymbol,
    Part,
    Scope,
    name_text,
    text,
    with_hidden_tokens,
)

COMMENTS = frozenset({"line_comment", "block_comment"})

# Words that the grammar takes for names, though parentheses after them are not a call.
_NOT_CALLED = (b"in", b"else", b"move", b"ref", b"yield", b"dyn")


def code_in(node: Node | None) -> list[Node]:
    return [child for child in node.children if child.type not in COMMENTS] if node else []


def opens_with(node: Node, bracket: str) -> bool:
    return node.type == "token_tree" and node.children[0].type == bracket


def definition(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    if name := node.child_by_field_name("name"):
        yield FoundSymbol(name_text(name), "macro", name)


def rules(node: Node, children: list[Node]) -> Sequence[Part]:
    return [child for child in children if child.type not in (";", "(", ")", "{", "}")]


def call(node: Node, children: list[Node]) -> Sequence[Part]:
    """A macro cannot tell which brackets it was called with."""
    *name, arguments = children
    if arguments.type != "token_tree":
        return children
    return [*name, [b"(", *_layout_free(code_in(arguments)[1:-1]), b")"]]


def pattern(node: Node, children: list[Node]) -> Sequence[Part]:
    """In a pattern every comma is matched."""
    return [KEPT_COMMA if child.type == "," else child for child in children]


def repetition(node: Node, children: list[Node]) -> Sequence[Part]:
    parts = with_hidden_tokens(node, children)
    return [KEPT_COMMA if getattr(part, "type", part) in (",", b",") else part for part in parts]


def tokens(node: Node, children: list[Node]) -> Sequence[Part]:
    return [children[0], *_layout_free(children[1:-1]), children[-1]]


def _layout_free(stream: list[Node]) -> list[Part]:
    """Undo what rustfmt does to arguments: braces around the body of a closure or an arm, and commas."""
    found: list[Part] = []
    waiting: list[Node | None] = [*reversed(stream)]  # None is the comma that an arm in braces may omit
    before: Node | None = None
    in_turbofish = in_header = False
    while waiting:
        token = waiting.pop()
        if token is None:
            found.append(b",")
            before = None
            continue
        previous = before.type if before else ""
        following = waiting[-1].type if waiting and waiting[-1] else ","
        if opens_with(token, "{") and (previous == "=>" or (previous in ("|", "||") and following == ",")):
            body = _expression_in(token)
            if previous == "=>" and following not in (",", ";", "."):
                waiting.append(None)
            if body:
                waiting += reversed(body)
                continue
        if opens_with(token, "(") and not _is_called(before, in_turbofish or in_header) and _is_single(token):
            found.append(KEPT_COMMA)
        in_turbofish = (in_turbofish and token.type != "token_tree") or (previous, token.type) == ("::", "<")
        ends_header = token.type == ";" or opens_with(token, "{")
        in_header = token.type in ("fn", "struct") or (in_header and not ends_header)
        found.append(token)
        before = token
    return found


def _expression_in(block: Node) -> list[Node]:
    inside = code_in(block)[1:-1]
    if inside and inside[0].type in ("return", "break", "continue") and inside[-1].type == ";":
        inside.pop()
    # A comma makes a list of them, unless it may stand between `<>` or `||`.
    first = next((token.type for token in inside if token.type in (",", "<", "|")), None)
    return [] if first == "," or any(token.type == ";" for token in inside) else inside


def _is_called(before: Node | None, after_generics: bool) -> bool:
    if before is None:
        return False
    if before.type in (">", ">>"):
        return after_generics
    if before.type == "identifier":
        return text(before) not in _NOT_CALLED
    return before.type in ("!", "token_tree", "metavariable", "primitive_type", "fn", "default", "union")


def _is_single(group: Node) -> bool:
    """Whether this may be `(a,)`. Commas between `<>` or `||` part no elements."""
    inside = [token.type for token in code_in(group)[1:-1]]
    return inside[-1:] == [","] and (inside.count(",") == 1 or "<" in inside or "|" in inside)
