"""Ruby."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tree_sitter import Node

from stilltrue.codebase.languages.rules import (
    KEPT_COMMA,
    QUOTED,
    REGEX_LITERAL,
    SECTIONS,
    FoundSymbol,
    Language,
    Part,
    Scope,
    literal,
    name_text,
    pieces,
    text,
    unescape_quotes,
    verbatim,
    without_parentheses,
)

_ATTRIBUTES = (b"attr_reader", b"attr_writer", b"attr_accessor")
_DEFINERS = (b"alias_method", b"define_method")
_CLASS_ACCESS = (b"private_class_method", b"public_class_method")
_HEREDOC = rb"""<<[~-]?['"]?(?P<tag>[A-Z_]++)\b.*?(?:^[ \t]*+(?P=tag)$|\Z)"""


def _with_heredocs(node: Node) -> list[Node]:
    """The text of a heredoc follows the statement that opens it."""
    nodes = [node]
    following = node.next_sibling if b"<<" in text(node) else None
    while following and following.type in ("heredoc_body", "comment"):
        nodes += [following] if following.type == "heredoc_body" else []
        following = following.next_sibling
    return nodes


def _method(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    name, body, target = map(node.child_by_field_name, ("name", "body", "object"))
    if name:
        owners = (name_text(target),) if target and target.type == "constant" else ()
        owners = () if owners == scope.owners[-1:] else owners
        separator = "." if target or scope.label else "#"
        nodes = _with_heredocs(node)
        access = _access_by_name(node.parent).get((text(name), bool(target)), ()) if node.parent else ()
        yield FoundSymbol(name_text(name), "function", name, body, None, owners, nodes, access, separator)


@lru_cache(maxsize=2)
def _access_by_name(body: Node) -> dict[tuple[bytes, bool], list[Node]]:
    """The `private` of each `private :name` in a body, by the name and whether it is the class's method."""
    found = {}
    for call in body.children:
        method, arguments = map(call.child_by_field_name, ("method", "arguments"))
        if method and arguments and text(method) in (*SECTIONS, *_CLASS_ACCESS):
            for name in arguments.named_children:
                found[text(name).strip(b":'\""), text(method) in _CLASS_ACCESS] = [method]
    return found


def _namespace(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name:
        *owners, own = name_text(name).removeprefix("::").split("::")
        yield FoundSymbol(own, "type", name, body, body, tuple(owners))


def _singleton(node: Node, scope: Scope) -> Iterable[Scope]:
    """In `class << self`, the label marks the methods as the class's own."""
    if (body := node.child_by_field_name("body")) and scope.owners:
        yield Scope(body, scope.owners, "type", label="::".join(scope.owners))


def _constant(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    name, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    if name and value and name.type in ("constant", "scope_resolution") and name_text(name)[:1].isupper():
        *owners, own = name_text(name).split("::")
        # As in `Point = Struct.new(:x) do … end`.
        block = value.child_by_field_name("block")
        members = block.child_by_field_name("body") if block else None
        yield FoundSymbol(own, "value", name, value, members, tuple(owners), _with_heredocs(node))


def _alias(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
    name = node.child_by_field_name("name")
    return _named_by(name, None, scope) if name and name.type != "global_variable" else ()


def _named_by(name: Node, body: Node | None, scope: Scope) -> Iterable[FoundSymbol]:
    own = name_text(name).removeprefix(":")
    yield FoundSymbol(own, "function", name, body, separator="." if scope.label else "#")


def _call(node: Node, scope: Scope) -> Iterable[FoundSymbol | Scope]:
    """`attr_reader :size`, `private def drain`, and blocks such as `class_methods do`."""
    method, arguments, block = map(node.child_by_field_name, ("method", "arguments", "block"))
    if not method or node.child_by_field_name("receiver"):
        return
    if text(method) in _DEFINERS and arguments and (first := arguments.named_child(0)):
        yield from _named_by(first, block, scope) if first.type == "simple_symbol" else ()
    for argument in arguments.named_children if arguments else ():
        if argument.type in ("method", "singleton_method"):
            nodes = [argument, *_with_heredocs(node)[1:]]
            yield from (found._replace(context=[method], nodes=nodes) for found in _method(argument, scope))
        elif argument.type == "simple_symbol" and text(method) in _ATTRIBUTES:
            own = name_text(argument)[1:]
            yield FoundSymbol(own, "field", argument, nodes=[argument], context=[method], separator="#")
    if block and scope.kind == "type" and (body := block.child_by_field_name("body")):
        yield scope._replace(node=body)


def _text_and_code(node: Node, delimiters: list[Node]) -> list[Node | bytes]:
    fields = [child for child in node.children if child.type == "interpolation"]
    return pieces(node, sorted([*delimiters, *fields], key=lambda child: child.start_byte))


def _string(node: Node, children: list[Node]) -> Sequence[Part]:
    """As it would be written in double quotes."""
    is_raw = text(children[0]).startswith((b"'", b"%q"))
    found: list[Part] = [b"string"]
    for piece in _text_and_code(node, [children[0], children[-1]])[2:-2]:
        if not isinstance(piece, bytes):
            found.append(piece)
        elif is_raw:
            found.append(literal(re.sub(rb"\\([\\'])", rb"\1", piece).replace(b"\\", b"\\\\")))
        else:
            found.append(literal(unescape_quotes(piece)))
    return found


def _regex(node: Node, children: list[Node]) -> Sequence[Part]:
    inside = _text_and_code(node, [children[0], children[-1]])[2:-2]
    flags = text(children[-1])[1:]
    return [b"regex", flags, *(literal(piece) if isinstance(piece, bytes) else piece for piece in inside)]


def _words(node: Node, children: list[Node]) -> Sequence[Part]:
    """`%w(a b)` is `%w[a b]`."""
    return [text(children[0])[:2], *children[1:-1]]


def _heredoc_opener(node: Node, children: list[Node]) -> Sequence[Part]:
    quote = text(node)[-1:]
    return [b"<<" + (quote if quote in b"'`" else b"")]


def _heredoc(node: Node, children: list[Node]) -> Sequence[Part]:
    """Only `<<~` takes the indentation off."""
    *lines, tag = text(node).split(b"\n")
    before = node.prev_sibling
    while before and before.type in ("comment", ",", "."):
        before = before.prev_sibling
    opener = rb"<<(~?)-?['\"`]?" + re.escape(tag.strip())
    if before and set(re.findall(opener, text(before).rpartition(b"\n")[2])) == {b"~"}:
        margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
        lines = [line[margin:] for line in lines]
    return [literal(b"\n".join(lines))]


def _listed(node: Node, children: list[Node]) -> Sequence[Part]:
    return [b"(", *(child for child in children if child.type not in ("(", ")")), b")"]


def _definition(node: Node, children: list[Node]) -> Sequence[Part]:
    return [child for child in children if child.type != "method_parameters" or text(child) != b"()"]


def _sent(node: Node, children: list[Node]) -> Sequence[Part]:
    """Empty parentheses count only where the name could be something else: `super()`, `size()`."""
    if not node.child_by_field_name("receiver"):
        return children
    return [child for child in children if child.type != "argument_list" or child.named_child_count]


def _block(node: Node, children: list[Node]) -> Sequence[Part]:
    return [b"{", *children[1:-1], b"}"]


def _block_parameters(node: Node, children: list[Node]) -> Sequence[Part]:
    """`|a,|` takes an array apart, and `|a; b|` makes `b` a local."""
    parts = [child for child in node.children if child.type != "comment"]
    return [*parts, KEPT_COMMA] if len(parts) == 4 and parts[2].type == "," else parts


def _pair(node: Node, children: list[Node]) -> Sequence[Part]:
    key, mark, *value = children
    if key.type == "simple_symbol" and mark.type == "=>":
        return [text(key)[1:], b":", *value]
    return children


def _modifier(node: Node, children: list[Node]) -> Sequence[Part]:
    """`b if a` as `if a then b end`."""
    return [*children[1:], children[0], b"end"]


def _without_keyword(node: Node, children: list[Node]) -> Sequence[Part]:
    return [child for child in children if child.is_named or child.type != "then"]


LANGUAGE = Language(
    separator="::",
    finders={
        "method": _method,
        "singleton_method": _method,
        "class": _namespace,
        "module": _namespace,
        "singleton_class": _singleton,
        "assignment": _constant,
        "operator_assignment": _constant,
        "alias": _alias,
        "call": _call,
    },
    transparent=frozenset({"if", "unless", "then", "else", "elsif", "begin", "rescue"}),
    sections=frozenset({"identifier"}),
    ignored=frozenset({"comment", ";", "empty_statement"}),
    rewrites={
        "string": _string,
        "regex": _regex,
        **dict.fromkeys(("string_array", "symbol_array"), _words),
        "heredoc_beginning": _heredoc_opener,
        "heredoc_body": _heredoc,
        **dict.fromkeys(("subshell", "delimited_symbol", "bare_string", "bare_symbol"), verbatim),
        "parenthesized_statements": without_parentheses,
        **dict.fromkeys(("argument_list", "method_parameters", "lambda_parameters"), _listed),
        **dict.fromkeys(("method", "singleton_method"), _definition),
        **dict.fromkeys(("block", "do_block"), _block),
        **dict.fromkeys(("if_modifier", "unless_modifier"), _modifier),
        "block_parameters": _block_parameters,
        "call": _sent,
        "pair": _pair,
        "then": _without_keyword,
    },
    implicit_self=True,
    comment=rb"#[^\n]*+|^=begin.*?(?:^=end|\Z)",
    string=b"|".join((_HEREDOC, QUOTED, REGEX_LITERAL)),
)
