"""C and C++, whose grammars share their names for things."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from tree_sitter import Node

from stilltrue.codebase.languages import c_macros
from stilltrue.codebase.languages.rules import (
    QUOTED,
    FoundSymbol,
    Language,
    Part,
    Scope,
    defines,
    literal,
    name_text,
    number,
    text,
    unbraced_bodies,
    verbatim,
    without_parentheses,
)

_COMMENTS = frozenset({"comment"})
_RECORDS = ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier")
_CONDITIONALS = frozenset({"preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif", "preproc_elifdef"})
_NAMES = (
    "identifier",
    "field_identifier",
    "type_identifier",
    "primitive_type",
    "destructor_name",
    "operator_name",
)


def _declared(node: Node | None) -> tuple[Node | None, tuple[str, ...], bool]:
    """The name inside a declarator, the owners that qualify it, and whether it is that of a function."""
    owners: list[str] = []
    is_function = False
    while node and node.type not in _NAMES:
        if node.type == "operator_cast":
            return node, tuple(owners), True
        if node.type in (
            "function_declarator",
            "pointer_declarator",
            "reference_declarator",
            "array_declarator",
        ):
            is_function = node.type == "function_declarator"
        if scope := node.child_by_field_name("scope"):
            owners.append(name_text(scope.child_by_field_name("name") or scope))
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or next(
            (child for child in node.named_children if child.type.endswith(("declarator", "identifier"))),
            None,
        )
    return node, tuple(owners), is_function


def _declaration(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    field = node.child_by_field_name
    shape = field("type")
    shape = shape if shape and shape.type in _RECORDS and shape.child_by_field_name("body") else None
    tags = list(_record(shape, scope)) if shape else []
    declarators = node.children_by_field_name("declarator")
    shared = node.children[: node.children.index(declarators[0])] if len(declarators) > 1 else []
    # Defaults and bit widths are no part of their declarators, so such fields keep the whole declaration.
    if field("default_value") or any(child.type == "bitfield_clause" for child in node.children):
        shared = []
    for declarator in declarators:
        nodes = [*shared, declarator, node.children[-1]] if shared else ()
        name, owners, is_function = _declared(declarator)
        if not name:
            continue
        own = name_text(name)
        if name.type == "operator_cast":
            own, name = own.partition("(")[0], None
        if node.type == "type_definition":
            # The members go by the first name of the type, as its users know them.
            members = shape.child_by_field_name("body") if shape else None
            yield FoundSymbol(own, "type", name, members=members, nodes=nodes)
            shape = None
            tags = [
                tag._replace(members=None) for tag in tags if isinstance(tag, FoundSymbol) and tag.name != own
            ]
        elif is_function or node.type == "function_definition":
            # `TEST(Queue, Drains) {…}` is a macro call, and only its arguments tell it from the next.
            if own.isupper() and not field("type") and not owners and scope.kind != "type":
                own = "_".join(re.findall(r"\w+", name_text(declarator)))
            yield FoundSymbol(own, "function", name, field("body"), owners=owners, nodes=nodes)
            if own.isupper() and (hidden := _after_macro_calls(declarator)):
                yield FoundSymbol(name_text(hidden), "function", hidden, field("body"), nodes=nodes)
        else:
            value = declarator.child_by_field_name("value") or field("default_value")
            kind = "field" if scope.kind == "type" else "value"
            yield FoundSymbol(own, kind, name, value, owners=owners, nodes=nodes)
    for tag in tags:
        yield tag._replace(nodes=node.children_by_field_name("type")) if isinstance(tag, FoundSymbol) else tag


def _after_macro_calls(declarator: Node) -> Node | None:
    """The grammar reads `STUB(a) STUB(b) int run(void)` as a function `STUB` with attributes."""
    name = declarator.children[-1].child_by_field_name("function") if declarator.child_count else None
    return name if name and not name_text(name).isupper() and not text(name).startswith(b"__") else None


def _function_pointer(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    """The C++ grammar reads `void (*hook)() = first;` as an assignment to a call."""
    if found := re.match(rb"[\w:]+\s*\(\s*\*\s*(\w+)\s*\)\s*\(", text(node)):
        name = node.descendant_for_byte_range(*(node.start_byte + at for at in found.span(1)))
        yield FoundSymbol(found[1].decode(), "value", name, node.children[0].child_by_field_name("right"))


def _friend(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    """One that is only declared here is defined elsewhere, and under no owner."""
    last = node.children[-1]
    return _declaration(last, scope) if last.type == "function_definition" else ()


def _record(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    body = node.child_by_field_name("body")
    name, owners, _ = _declared(node.child_by_field_name("name"))
    if body and name:
        is_shape = node.type != "class_specifier" and not any(
            c.type == "function_definition" for c in body.children
        )
        yield FoundSymbol(name_text(name), "type", name, None if is_shape else body, body, owners)
    elif body and (node.type == "enum_specifier" or scope.kind == "type"):
        yield scope._replace(node=body)


def _namespace(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name:
        *owners, own = name_text(name).split("::")
        yield FoundSymbol(own, "module", name, body, body, tuple(owners))
    elif body:
        yield scope._replace(node=body)


def _strings(node: Node, children: list[Node]) -> Sequence[Part]:
    """Adjacent literals are one string, which a formatter may split anywhere."""
    found: list[Part] = []
    for is_plain, run in groupby(children if node.type != "string_literal" else [node], _is_plain):
        if is_plain:
            found.append(literal(b"".join(text(string)[1:-1].replace(b"\\\n", b"") for string in run)))
        else:
            found += (literal(text(other)) for other in run)
    return found


def _is_plain(node: Node) -> bool:
    return text(node).startswith(b'"')


def _includes_in_order(node: Node, children: list[Node]) -> Sequence[Part]:
    found: list[Node] = []
    for is_include, group in groupby(children, lambda child: child.type == "preproc_include"):
        run = list(group)
        found += sorted(run, key=lambda child: text(child).split()) if is_include else run
    return found


LANGUAGE = Language(
    separator="::",
    finders={
        **dict.fromkeys(("function_definition", "declaration", "field_declaration"), _declaration),
        **dict.fromkeys(_RECORDS, _record),
        "type_definition": _declaration,
        "expression_statement": _function_pointer,
        "friend_declaration": _friend,
        "namespace_definition": _namespace,
        "alias_declaration": defines("type"),
        "concept_definition": defines("type"),
        "enumerator": defines("variant"),
        "preproc_def": defines("macro", body="value"),
        "preproc_function_def": defines("macro", body="value"),
    },
    wrappers=frozenset({"template_declaration"}),
    transparent=_CONDITIONALS | {"linkage_specification", "declaration_list"},
    unindented=_CONDITIONALS | {"linkage_specification", "namespace_definition"},
    sections=frozenset({"access_specifier"}),
    ignored=_COMMENTS | {"\n"},
    rewrites={
        "preproc_arg": c_macros.body,
        "string_literal": _strings,
        "concatenated_string": _strings,
        "raw_string_literal": verbatim,
        "char_literal": verbatim,
        "number_literal": number,
        "parenthesized_expression": without_parentheses,
        "condition_clause": without_parentheses,
        # `decltype((a))` is a reference.
        "decltype": lambda node, children: [*children, b"%d" % text(node).count(b"(")],
        **dict.fromkeys(("translation_unit", *_CONDITIONALS), _includes_in_order),
        **dict.fromkeys(
            (
                "if_statement",
                "else_clause",
                "for_statement",
                "for_range_loop",
                "while_statement",
                "do_statement",
            ),
            unbraced_bodies("compound_statement", _COMMENTS),
        ),
    },
    prepare=c_macros.prepare,
    accessors=(b".", b"::", b"->"),
    implicit_self=True,
    string=rb'R"(?P<tag>\w{0,16})\(.*?(?:\)(?P=tag)"|\Z)|' + QUOTED,
    needs_semicolons=True,
    has_preprocessor=True,
)
