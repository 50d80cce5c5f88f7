"""The terms in which a language is described: what defines a symbol, and what is only layout."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

# What a node stands for in a fingerprint: other nodes, tokens, lists that group parts, and pairs of a
# node and the one part that stands in for it (so that the node can still be left out as a name or a body).
Part: TypeAlias = "Node | bytes | list[Part] | tuple[Node, Part]"
# Given a node and its children less the ignored ones, the parts that replace them.
Rewrite: TypeAlias = "Callable[[Node, list[Node]], Sequence[Part]]"
Finder: TypeAlias = "Callable[[Node, Scope], Iterable[FoundSymbol | Scope]]"

# Trailing commas are dropped everywhere. A rewrite puts this where one has a meaning.
KEPT_COMMA = b",,"
SECTIONS = (b"public", b"protected", b"private", b"module_function")

SLASH_COMMENT = rb"//[^\n]*+|/\*.*?(?:\*/|\Z)"
QUOTED = rb"""(?<!\\)(?:"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
TRIPLE_QUOTED = rb'"""(?:\\.|[^\\])*?(?:"""|\Z)'
# A slash starts one only where no value stands before it.
REGEX_LITERAL = (
    rb"(?:(?<=[(=,:!&|?~])|(?<=[(=,:!&|?~>] )|(?<=return ))"
    rb"/(?:\\[^\n]|\[(?:\\[^\n]|[^\]\n]){0,99}+\]|[^/\\\n]){1,999}+/"
)


class Scope(NamedTuple):
    """A node whose children may be definitions."""

    node: Node
    owners: tuple[str, ...] = ()
    kind: str = "module"  # of what encloses it
    trait: str | None = None
    label: str | None = None  # how its members' names start, if not with the owners
    section: bytes = b""  # the `private` that a line above has put in force
    instance: str | None = None  # the label with what tells this impl from others that share it
    unparsed: bool = False  # the grammar left the inside of these brackets as bare tokens


class FoundSymbol(NamedTuple):
    name: str
    kind: str
    name_node: Node | None
    body: Node | None = None  # what the signature leaves out
    members: Node | None = None  # where to look for further definitions
    owners: tuple[str, ...] = ()  # those that it names itself, as in `void Queue::drain()`
    nodes: Sequence[Node] = ()  # its code, if not the node that it was found at
    context: Sequence[Part] = ()  # code elsewhere that is part of its meaning
    separator: str | None = None  # before its own name, if not the language's
    receiver: bytes | None = None  # what it calls `self`, if it may choose


class Language(NamedTuple):
    separator: str
    finders: Mapping[str, Finder]  # by node type, as are the sets below
    rewrites: Mapping[str, Rewrite]
    ignored: frozenset[str]  # comments and optional punctuation
    transparent: frozenset[str] = frozenset()  # looked through in the search for definitions
    wrappers: frozenset[str] = frozenset()  # the same, and what they put before a definition belongs to it
    attributes: frozenset[str] = frozenset()  # belong to the definition that follows them
    unindented: frozenset[str] = frozenset()  # hold definitions that are by custom not indented
    unparsed: frozenset[str] = frozenset()  # hold bare tokens, so their finder gets them whole
    sections: frozenset[str] = frozenset()  # may say `private` or the like for all that follows them
    prepare: Callable[[bytes], bytes] | None = None  # mends the source for the grammar, keeping its lines
    nested: re.Pattern[bytes] | None = None  # a function's body is searched only if this is found in it
    accessors: tuple[bytes, ...] = (b".", b"::", b"?.", b"&.")  # stand between an owner and its member
    implicit_self: bool = False  # a bare call in a method can mean that method
    indentation_matters: bool = False
    macros_end_in_bang: bool = False
    nests_anywhere: bool = False  # any expression in a function may hold definitions
    # For code that the grammar cannot read. These two are patterns, in which `.` matches a line break.
    comment: bytes = SLASH_COMMENT
    string: bytes = QUOTED
    is_misread: Callable[[Node], bool] | None = None  # whether what it would ignore there is no comment
    needs_semicolons: bool = False
    has_preprocessor: bool = False


def text(node: Node) -> bytes:
    return node.text or b""


def name_text(node: Node) -> str:
    """A node as a name, with only the spaces that part two words."""
    name = text(node).decode(errors="replace")
    return name if name.isidentifier() else re.sub(r" (?!\w)|(?<!\w) ", "", " ".join(name.split()))


def defines(kind: str, *, body: str = "", members: str = "", name: str = "name") -> Finder:
    """The finder for a plain definition. The keywords name fields of its node."""

    def find(node: Node, scope: Scope) -> Iterable[FoundSymbol]:
        field = node.child_by_field_name
        if own := field(name):
            yield FoundSymbol(
                name_text(own), kind, own, field(body) if body else None, field(members) if members else None
            )

    return find


def literal(content: bytes) -> bytes:
    """Text as a token that no name or punctuation can equal."""
    return b'"' + content


def verbatim(node: Node, children: list[Node]) -> Sequence[Part]:
    return [literal(text(node))]


def marked(mark: bytes) -> Rewrite:
    """For a node whose tokens could also be those of another, such as an empty object and an empty block."""
    return lambda node, children: [mark, *children]


def without_parentheses(node: Node, children: list[Node]) -> Sequence[Part]:
    """The shape of the tree already says what they group."""
    return children[1:-1] if len(children) == 3 and children[0].type == "(" else children


def unbraced_bodies(block: str, ignored: frozenset[str]) -> Rewrite:
    """The rewrite for statements such as `if`, where braces around a single statement are optional."""

    def unbraced(child: Node) -> Node:
        inside = [c for c in child.children if c.type not in ignored] if child.type == block else []
        return inside[1] if len(inside) == 3 and not inside[1].type.endswith("declaration") else child

    return lambda node, children: [unbraced(child) for child in children]


def pieces(node: Node, children: Iterable[Node]) -> list[Node | bytes]:
    """The given children, and the source text before, between and after them."""
    source, start, at = text(node), node.start_byte, 0
    found: list[Node | bytes] = []
    for child in children:
        found += source[at : child.start_byte - start], child
        at = child.end_byte - start
    return [*found, source[at:]]


def with_hidden_tokens(node: Node, children: list[Node]) -> Sequence[Part]:
    """For nodes with text that is in none of their children."""
    kept = {child.id for child in children}
    found: list[Part] = []
    for piece in pieces(node, node.children):
        if isinstance(piece, bytes):
            found += piece.split()
        elif piece.id in kept:
            found.append(piece)
    return found


def number(node: Node, children: list[Node]) -> Sequence[Part]:
    """One spelling for `0XFF` and `0xff`, `1.` and `1.0`, `.50` and `0.5`, `1E+3` and `1e3`."""
    digits = text(node).lower()
    if not digits.startswith(b"0x"):
        digits = digits.replace(b"e+", b"e")
        if match := re.fullmatch(rb"([\d_]*)\.([\d_]*)(.*)", digits):
            digits = (match[1] or b"0") + b"." + match[2].rstrip(b"0") + match[3]
    return [digits]


def unescape_quotes(content: bytes) -> bytes:
    """A string's content without the escapes that depend on its quotes or on where its lines break."""
    plain = {b"\\'": b"'", b'\\"': b'"', b"\\\n": b""}
    return re.sub(rb"(?s)\\.", lambda escape: plain.get(escape[0], escape[0]), content)
