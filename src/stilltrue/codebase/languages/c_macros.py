"""The C preprocessor, which the grammars know only in part."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from stilltrue.codebase.languages.rules import Part, literal, text
from stilltrue.patterns import regex

_QUOTED = rb""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_TEXT = regex(_QUOTED + rb"|/\*.*?(?:\*/|\Z)|//[^\n]*", re.DOTALL)
_TOKEN = regex(_QUOTED + rb"|\w+|->|\+\+|--|<<=?|>>=?|&&|\|\||##|[-+*/%&|^!=<>]=|\S", re.DOTALL)
_MACRO = rb"_*+[A-Z][A-Z\d]*+_[A-Z\d_]*+"
_TROUBLE = regex(
    rb"""
    (?P<linkage> ^\#[ ]*if[^\n]{0,20}__cplusplus\)?\s*+ (?:extern\s*"C"\s*\{|\}[^\n]*+) \s*+\#[ ]*endif )
    | ^[ \t]*+\#[ \t]*+ (?P<directive> (?:\\\n|%(text)s|[^\n])*+ )
    | \b(?P<keyword> class|struct) \s+ (?P<export> %(macro)s)
        (?=\s+(?!final\b)\w+(?:\s+final)?\s*(?:\{|:(?!:)))
    | \b(?=%(macro)s\b) (?:
        (?P<marker> (?=\w*(?:BEGIN|END)) \w*(?:DECLS|NAMESPACE)\w* | Q_OBJECT | Q_GADGET) (?=[ \t]*\n)
        | (?P<attribute> \w+)
          (?=\s++(?!(?:const|volatile|operator|and|or)\b)[A-Za-z_][\w:]*+[\s*&]++[A-Za-z_])
    )
    | (?:R"(?P<tag>\w{0,16})\(.*?(?:\)(?P=tag)"|\Z)) | %(text)s
    """
    % {b"text": _TEXT.pattern, b"macro": _MACRO},
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)


def prepare(source: bytes) -> bytes:
    """Put the customary uses of macros into forms that the grammars read, with the same names and lines."""
    return _TROUBLE.sub(_mended, source)


def _mended(match: re.Match[bytes]) -> bytes:
    breaks = b"\n" * match[0].count(b"\n")
    if match["linkage"]:
        return b"#pragma linkage" + breaks
    if match["directive"]:
        return _directive(match["directive"], breaks)
    if match["export"]:
        return b"%s __declspec(%s)%s" % (match["keyword"], match["export"], breaks)
    if match["marker"]:
        return b"#pragma " + match["marker"]
    return b"__attribute__((%s))" % match["attribute"] if match["attribute"] else match[0]


def _directive(code: bytes, breaks: bytes) -> bytes:
    """On one line, as the grammars end a `#define` at its first comment. A definition keeps its extent."""
    line = _TEXT.sub(
        lambda found: b" " if found[0].startswith(b"/") else found[0], code.replace(b"\\\n", b"")
    )
    head = re.match(rb"define\s+\w++(?:\([^)]*\))?+", line)
    if head and (value := line[head.end() :].strip()):
        return b"#" + head[0] + b" " + breaks.replace(b"\n", b"\\\n") + value
    return b"#" + line.strip() + breaks


def body(node: Node, children: list[Node]) -> Sequence[Part]:
    """Its parentheses all count, as nothing is known of what it will be pasted into."""
    return [literal(token) for token in _TOKEN.findall(text(node).replace(b"\\\n", b""))]
