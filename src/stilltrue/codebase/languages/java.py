"""Java."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tree_sitter import Node

from stilltrue.codebase.languages.rules import (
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
    text,
    unbraced_bodies,
    without_parentheses,
)
from stilltrue.errors import TextError
from stilltrue.patterns import regex

_COMMENTS = frozenset({"line_comment", "block_comment"})
_SET = regex(
    rb"(?<![\w$])([\w$]++)\s*+(?:(?:\[[^\[\]]*+\]\s*+)*+[-+*/|&^]?=(?!=)|\.\s*+(?:put|add)\w*+\s*+\()"
)


def _fields(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    declarators = node.children_by_field_name("declarator")
    shared = [child for child in node.named_children if child.type == "modifiers"]
    shared += node.children_by_field_name("type")
    for declarator in declarators:
        if name := declarator.child_by_field_name("name"):
            value = declarator.child_by_field_name("value")
            yield FoundSymbol(name_text(name), "field", name, value, nodes=[*shared, declarator])


def _static_block(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    """A statement in `static {…}` that sets or fills a field is part of that field's value."""
    fields = _field_names(node.parent) if node.parent else frozenset()
    for statement in node.children[-1].named_children:
        if statement.type not in _COMMENTS:
            for name in sorted(fields.intersection(_SET.findall(text(statement)))):
                yield FoundSymbol(name.decode(errors="replace"), "field", None, statement, nodes=[statement])


@lru_cache(maxsize=1)
def _field_names(body: Node) -> frozenset[bytes]:
    declarations = (child for child in body.children if child.type == "field_declaration")
    declarators = (each for field in declarations for each in field.children_by_field_name("declarator"))
    return frozenset(text(each.children[0]) for each in declarators)


def _record(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    name, components, body = map(node.child_by_field_name, ("name", "parameters", "body"))
    if not name or not components:
        return
    yield FoundSymbol(name_text(name), "type", name, body, body)
    for component in components.named_children:
        if own := component.child_by_field_name("name"):
            yield FoundSymbol(name_text(own), "field", own, owners=(name_text(name),), nodes=[component])


def _string(node: Node, children: list[Node]) -> Sequence[Part]:
    """A text block loses the indentation that all its lines share, that of its closing quotes included."""
    source = text(node)
    if not source.startswith(b'"""') or b"\n" not in source:
        return [literal(source)]
    lines = source.split(b"\n")[1:]
    margin = min(len(line) - len(line.lstrip()) for line in lines if line.strip())
    return [b'"""', literal(b"\n".join(line[margin:].rstrip() for line in lines))]


def _modifiers(node: Node, children: list[Node]) -> Sequence[Part]:
    """Keywords may come in any order."""
    return sorted(children, key=lambda child: "" if child.is_named else child.type)


def _members(node: Node, children: list[Node]) -> Sequence[Part]:
    """Without stray semicolons, and the optional marks after an enum's last constant."""
    return [
        child
        for child in children
        if child.type not in (";", ",")
        and not (child.type == "enum_body_declarations" and child.child_count == 1)
    ]


def _program(node: Node, children: list[Node]) -> Sequence[Part]:
    imports = [child for child in children if child.type == "import_declaration"]
    return [*sorted(imports, key=text), *(child for child in children if child.type != "import_declaration")]


def _refuse_endless_generics(source: bytes) -> bytes:
    """The grammar tries every reading of `a<b<c<…`, in memory that grows with the square of its length."""
    for run in re.finditer(rb"<[^>;{}]*+", source):
        if len(run[0]) > 2000 and len(re.findall(rb"<\s*\w", run[0])) > 1000:
            line = source.count(b"\n", 0, run.start()) + 1
            raise TextError(
                "more than 1000 `<` are open at once; mend the syntax or anchor another file", line
            )
    return source


LANGUAGE = Language(
    separator=".",
    finders={
        "class_declaration": defines("type", body="body", members="body"),
        "interface_declaration": defines("type", body="body", members="body"),
        "enum_declaration": defines("type", body="body", members="body"),
        "annotation_type_declaration": defines("type", members="body"),
        "record_declaration": _record,
        "method_declaration": defines("function", body="body"),
        "constructor_declaration": defines("function", body="body"),
        "compact_constructor_declaration": defines("function", body="body"),
        "annotation_type_element_declaration": defines("function"),
        "enum_constant": defines("variant", body="body", members="body"),
        "field_declaration": _fields,
        "constant_declaration": _fields,
        "static_initializer": _static_block,
    },
    transparent=frozenset({"enum_body_declarations"}),
    ignored=_COMMENTS,
    rewrites={
        "program": _program,
        "string_literal": _string,
        "modifiers": _modifiers,
        "parenthesized_expression": without_parentheses,
        "inferred_parameters": without_parentheses,
        **dict.fromkeys(("decimal_integer_literal", "hex_integer_literal"), number),
        "decimal_floating_point_literal": number,
        **dict.fromkeys(("class_body", "interface_body", "enum_body", "enum_body_declarations"), _members),
        **dict.fromkeys(
            ("if_statement", "for_statement", "enhanced_for_statement", "while_statement", "do_statement"),
            unbraced_bodies("block", _COMMENTS),
        ),
    },
    prepare=_refuse_endless_generics,
    implicit_self=True,
    string=TRIPLE_QUOTED + b"|" + QUOTED,
    needs_semicolons=True,
)
