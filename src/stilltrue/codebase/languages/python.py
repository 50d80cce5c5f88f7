"""Python."""

import re
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from stilltrue.codebase.languages.rules import (
    KEPT_COMMA,
    QUOTED,
    TRIPLE_QUOTED,
    FoundSymbol,
    Language,
    Part,
    Scope,
    defines,
    literal,
    name_text,
    number,
    pieces,
    text,
    without_parentheses,
)
from stilltrue.patterns import regex

_COMMENTS = frozenset({"comment", "line_continuation"})
_ESCAPE = regex(rb"(?s)\\(x\w\w|u\w{4}|U\w{8}|.)")


def _assignments(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    if scope.kind == "function":
        return
    kind = "field" if scope.kind == "type" else "value"
    targets: list[Node] = []
    value: Node | None = node.children[0]
    while value and value.type in ("assignment", "augmented_assignment"):
        targets.append(value.children[0])
        value = value.child_by_field_name("right")
    for target in targets:
        if target.type == "identifier":
            yield FoundSymbol(name_text(target), kind, target, value)
        elif target.type in ("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"):
            targets += target.named_children


def _alias(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    name = node.child_by_field_name("left")
    while name and name.child_count:
        name = name.child(0)
    if name:
        yield FoundSymbol(name_text(name), "type", name)


def _is_docstring(statement: Node) -> bool:
    if statement.type != "expression_statement" or statement.child_count != 1:
        return False
    value = statement.children[0]
    strings = value.children if value.type == "concatenated_string" else [value]
    return all(s.type == "string" and b"f" not in text(s.children[0]).lower() for s in strings)


def _statements(node: Node, children: list[Node]) -> Sequence[Part]:
    """The mark tells `return` and then `x` from `return x`."""
    return [b";", *(child for child in children if not _is_docstring(child))]


def _plain_escape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    if len(code) > 1:
        return b"\\" + code[:1] + code[1:].lower()
    if code in b"'\"\n":
        return code.strip()
    return escape[0] if code in b"\\abfnrtvN01234567" else b"\\" + escape[0]


def _strings(node: Node, children: list[Node]) -> Sequence[Part]:
    """One form for a string, whatever its quotes and however it is split into adjacent literals."""
    flags: set[int] = set()
    found: list[Part] = []
    run: list[bytes] = []
    for string in [node] if node.type == "string" else children:
        if string.has_error:
            return [literal(text(node))]
        start, *inside = string.children
        prefix = text(start).lower().rstrip(b"'\"")
        flags.update(prefix)
        fields = [child for child in inside if child.type == "interpolation"]
        # The grammar counts backslashes at the end of a raw string as part of its closing quote.
        quotes = start.end_byte - start.start_byte - len(prefix)
        content = pieces(string, [start, *fields])[2:]
        content[-1] = text(string)[(fields or [start])[-1].end_byte - string.start_byte : -quotes]
        for piece in content:
            if not isinstance(piece, bytes):
                found += literal(b"".join(run)), piece
                run = []
                continue
            if b"\\" in piece:
                piece = piece.replace(b"\\", b"\\\\") if b"r" in prefix else _ESCAPE.sub(_plain_escape, piece)
            is_template = b"f" in prefix or b"t" in prefix
            run.append(piece.replace(b"{{", b"{").replace(b"}}", b"}") if is_template else piece)
    return [bytes(sorted(flags.difference(b"ru"))), *found, literal(b"".join(run))]


def _field(node: Node, children: list[Node]) -> Sequence[Part]:
    """`{x = }` prints its own spaces."""
    return [literal(text(node))] if any(child.type == "=" for child in children) else children


def _format(node: Node, children: list[Node]) -> Sequence[Part]:
    return [literal(piece) if isinstance(piece, bytes) else piece for piece in pieces(node, children)]


def _bare(node: Node, children: list[Node]) -> list[Node]:
    return [child for child in children if child.type not in ("(", ")", ",")]


def _tuple(node: Node, children: list[Node]) -> Sequence[Part]:
    """The commas make a tuple, not the parentheses."""
    items = _bare(node, children)
    if len(items) == 1 and not any(child.type == "," for child in children):
        return items
    return [KEPT_COMMA, *items]


def _subscript(node: Node, children: list[Node]) -> Sequence[Part]:
    """`a[1,]` is not `a[1]`, but `a[(1, 2)]` is `a[1, 2]`."""
    opening = next((at for at, child in enumerate(children) if child.type == "["), 0)
    return [*children[: opening + 1], list(_tuple(node, children[opening + 1 : -1]))]


def _delete(node: Node, children: list[Node]) -> Sequence[Part]:
    targets = children[-1]
    if targets.type not in ("tuple", "expression_list"):
        return children
    return [children[0], *(child for child in targets.named_children if child.type not in _COMMENTS)]


def _with(node: Node, children: list[Node]) -> Sequence[Part]:
    items = _bare(node, children)
    if len(items) == 1 and (value := items[0].child(0)) and value.type == "tuple":
        return [child for child in value.named_children if child.type not in _COMMENTS]
    return items


def _class(node: Node, children: list[Node]) -> Sequence[Part]:
    return [child for child in children if child.type != "argument_list" or child.child_count > 2]


def _arguments(node: Node, children: list[Node]) -> Sequence[Part]:
    """`f((x for x in y))` is `f(x for x in y)`."""
    items = _bare(node, children) if len(children) in (3, 4) else ()
    return items if len(items) == 1 and items[0].type == "generator_expression" else children


LANGUAGE = Language(
    separator=".",
    finders={
        "function_definition": defines("function", body="body", members="body"),
        "class_definition": defines("type", body="body", members="body"),
        "expression_statement": _assignments,
        "type_alias_statement": _alias,
    },
    wrappers=frozenset({"decorated_definition"}),
    attributes=frozenset({"decorator"}),
    transparent=frozenset(
        {"block", "if_statement", "elif_clause", "else_clause", "try_statement", "except_clause"}
        | {"finally_clause", "with_statement", "for_statement", "while_statement"}
        | {"match_statement", "case_clause"}
    ),
    nested=re.compile(rb"\n[ \t]++(?:def|class|async[ \t]+def)[ \t]"),
    ignored=_COMMENTS | {";"},
    rewrites={
        "module": _statements,
        "block": _statements,
        "string": _strings,
        "concatenated_string": _strings,
        "interpolation": _field,
        "format_specifier": _format,
        "integer": number,
        "float": number,
        "parenthesized_expression": without_parentheses,
        "tuple": _tuple,
        "tuple_pattern": _tuple,
        "pattern_list": _tuple,
        "expression_list": _tuple,
        "expression_statement": _tuple,
        "subscript": _subscript,
        "type_parameter": _subscript,
        "case_clause": lambda node, children: [KEPT_COMMA if c.type == "," else c for c in children],
        "delete_statement": _delete,
        "with_clause": _with,
        "lambda_parameters": _bare,
        "import_from_statement": _bare,
        "future_import_statement": _bare,
        "class_definition": _class,
        "argument_list": _arguments,
    },
    indentation_matters=True,
    comment=rb"#[^\n]*+",
    string=b"|".join((TRIPLE_QUOTED, TRIPLE_QUOTED.replace(b'"', b"'"), QUOTED)),
)
