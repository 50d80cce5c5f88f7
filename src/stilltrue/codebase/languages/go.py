"""Go."""

import re
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from stilltrue.codebase.languages.rules import (
    QUOTED,
    SLASH_COMMENT,
    FoundSymbol,
    Language,
    Part,
    Scope,
    defines,
    marked,
    name_text,
    number,
    text,
    verbatim,
    without_parentheses,
)
from stilltrue.patterns import regex

_DIRECTIVE = regex(rb"//(?:go:(?!generate\b)\w|export |extern | \+build )")


def _directives(node: Node) -> list[Node]:
    """The comments above a node that the compiler reads: directives, or the C code before `import "C"`."""
    is_cgo = node.type in ("import_declaration", "import_spec") and re.fullmatch(
        rb'(?:import)?[\s(]*"C"[\s)]*', text(node)
    )
    found, above = [], node.prev_named_sibling
    while above and above.type == "comment":
        found += [above] if is_cgo or _DIRECTIVE.match(text(above)) else []
        above = above.prev_named_sibling
    return found[::-1]


def _with_directives(node: Node, children: list[Node]) -> Sequence[Part]:
    return [part for child in children for part in (*(_directives(child) if child.is_named else ()), child)]


def _plain_function(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    if name := node.child_by_field_name("name"):
        body = node.child_by_field_name("body")
        yield FoundSymbol(name_text(name), "function", name, body, nodes=[*_directives(node), node])


def _method(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    name, receivers, body = map(node.child_by_field_name, ("name", "receiver", "body"))
    receiver = (
        next((c for c in receivers.children if c.type == "parameter_declaration"), None)
        if receivers
        else None
    )
    owner = re.search(r"\w+", name_text(receiver.children[-1])) if receiver else None
    if name and receiver and owner:
        variable = receiver.child_by_field_name("name")
        yield FoundSymbol(
            name_text(name),
            "function",
            name,
            body,
            owners=(owner[0],),
            nodes=[*_directives(node), node],
            receiver=text(variable) if variable else None,
        )


def _type(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    name, shape = node.child_by_field_name("name"), node.child_by_field_name("type")
    if name and shape:
        members = shape if shape.type in ("struct_type", "interface_type") else None
        yield FoundSymbol(name_text(name), "type", name, members=members)


def _names(node: Node) -> list[Node]:
    return [name for name in node.children_by_field_name("name") if name.is_named]


def _fields(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    return (FoundSymbol(name_text(name), "field", name) for name in _names(node))


def _variables(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    value = node.child_by_field_name("value")
    first = node.parent if node.parent and node.parent.type == "var_declaration" else node
    nodes = [*_directives(first), node]
    return (FoundSymbol(name_text(name), "value", name, value, nodes=nodes) for name in _names(node))


def _constants(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    """A constant with no value repeats the last one given, and `iota` is its place in the group."""
    valued: Node | None = None
    for place, spec in enumerate(child for child in node.children if child.type == "const_spec"):
        own = spec.child_by_field_name("value")
        valued = spec if own else valued
        given = [
            part for field in ("type", "value") if valued and (part := valued.child_by_field_name(field))
        ]
        context: list[Part] = [b"const", *(() if own else given)]
        if given and re.search(rb"\biota\b", text(given[-1])):
            context.append(b"%d" % place)
        for name in _names(spec):
            yield FoundSymbol(name_text(name), "value", name, own, nodes=[spec], context=context)


def _for(node: Node, children: list[Node]) -> Sequence[Part]:
    first, condition, last = map(node.child_by_field_name, ("initializer", "condition", "update"))
    if first or last:
        return [first or b";", condition or b";", last or b";"]
    return [condition] if condition else []


def _function(node: Node, children: list[Node]) -> Sequence[Part]:
    """A single unnamed result needs no parentheses."""
    result = node.child_by_field_name("result")
    if not result or result.type != "parameter_list":
        return children
    results = [child for child in result.named_children if child.type != "comment"]
    if len(results) > 1 or (results and results[0].child_by_field_name("name")):
        return children
    return [part for child in children for part in (results if child == result else [child])]


def _imports(node: Node, children: list[Node]) -> Sequence[Part]:
    specs = sorted((child for child in children if child.is_named), key=lambda child: text(child).split())
    return _with_directives(node, specs)


LANGUAGE = Language(
    separator=".",
    comment=b"(?!%s)(?:%s)" % (_DIRECTIVE.pattern, SLASH_COMMENT),
    string=b"`[^`]*+`|" + QUOTED,
    finders={
        "function_declaration": _plain_function,
        "method_declaration": _method,
        "method_elem": defines("function"),
        "type_spec": _type,
        "type_alias": _type,
        "field_declaration": _fields,
        "var_spec": _variables,
        "const_declaration": _constants,
    },
    transparent=frozenset({"type_declaration", "var_declaration", "var_spec_list", "field_declaration_list"}),
    ignored=frozenset({"comment", ";", "\n"}),
    rewrites={
        "interpreted_string_literal": verbatim,
        "raw_string_literal": verbatim,
        "int_literal": number,
        "float_literal": number,
        "imaginary_literal": number,
        "parenthesized_expression": without_parentheses,
        "parenthesized_type": without_parentheses,
        "statement_list": marked(b";"),
        "for_clause": _for,
        **dict.fromkeys(("source_file", "var_spec_list"), _with_directives),
        "import_spec_list": _imports,
        **dict.fromkeys(("function_declaration", "method_declaration", "method_elem"), _function),
        **dict.fromkeys(("func_literal", "function_type"), _function),
    },
)
