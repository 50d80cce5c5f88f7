"""Leave out, before any parsing, the code that no edge between some symbols and files can depend on.

A declaration is reached only by its name, and a file only by an import. So this begins with the wanted code,
and takes in whatever that names. It goes by the usual layout, and keeps all that is written otherwise.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from stilltrue.codebase.edges.facts import Callers
from stilltrue.codebase.edges.javascript.modules import Modules
from stilltrue.codebase.edges.javascript.reader import OF_MODULES, SETS_A_MEMBER
from stilltrue.patterns import regex

_IN_WORDS = bytes(byte if re.match(rb"[\w$]", bytes([byte])) else ord(" ") for byte in range(256))
_KEYWORDS = {b"import", b"export", b"type", b"from", b"as"}

# On lines of its own. One with `${` or a lone backtick may be in a template, and `*/` ends another.
_COMMENT = regex(
    rb"\n[ \t]*+/(?:/(?:[^\n$`*]++|\$(?!\{)|\*(?!/)|`[^\n$`]*+`)*+"
    rb"|\*(?:[^\n$*]++|\$(?!\{)|\*(?!/)|\n(?=[ \t]*+\*))*+\*/)(?=\n)"
)
_ITEM = regex(
    rb"\n(?:(?P<names>import (?:[\w$ \t,{}*]|\n(?=[\s}]))*+|export (?:type )?\{[\w$\s,]*+\}(?: from )?)"
    rb"""(?:["'][^"'\n]++["'])?;?(?=\n)"""
    rb"|(?:export )?(?:async )?(?P<kind>function|interface|class|type|const(?: enum)?) (?P<name>[\w$]++).*+"
    rb"(?:(?<![;}])(?:\n[ \t].*+|\n(?=\n))*+(?:\n[)}\]>].*+)?){0,9}+)"
)
_DECLARATION = rb"(?:export|import|async|function|interface|class|type|enum|const|let|var)\b"
_NEXT_STATEMENT = regex(rb"[;}] *+" + _DECLARATION + rb"|; *+[\w$]++[(.]|,(?: *+//.*+)?\n")
_INDENTED_DECLARATION = regex(rb"\n[ \t]++" + _DECLARATION + rb" ")
_GOES_ON = regex(rb"(?<=[,=|&?:+])|(?<==>)|(?<!;)\s*+[{(\[`.,=|&?:+]")  # tried where an item ends
_NAMED_AS_A_KEYWORD = regex(rb"[{,]\s*+(?:type|from|as)\s*+[,}]")
_NEXT_CONSTANT = regex(rb",\s*+[\w${\[][^=\n]{0,200}+=(?![=>])")
_NO_ALIAS = regex(rb"""\nexport (?:(?!const)|const [\w$]++(?::[^=]*+| )=\s++(?:[-\d"'`\[{]|new ))""")
# A function or a method that declares its result, and its body.
_FUNCTION = (
    rb"(?P<heading>[\w#][^(\n]*+)(?:.*+(?<=[({])(?:\n\1[ \t].*+)*+\n\1(?=[)}]))?"
    rb".*\): [^\n(){]*+(?<=[\w>\]] )\{(?P<body>(?:\n\1[ \t].*+|\n(?=\n))*+)(?=\n\1\}(?:\n|\Z))"
)
_TOP_FUNCTION, _METHOD = regex(rb"\A\n()" + _FUNCTION), regex(rb"\n([ \t]++)" + _FUNCTION)
_INDENTATION = regex(rb"\n([ \t]++)")
_MODULE = regex(
    rb"""(?:from|import|require)\s*+(?:\(\s*+(?:(?:/\*.{0,200}?\*/|//.*+)\s*+)*+)?["']([^"'\n]++)"""
)
_RENAMED = regex(rb"(?<![\w$])([\w$]++)\s++as\b")
_VARIABLE = regex(rb"(?:let|var|,)\s++([\w$\x80-\xff]++)\s*+[=;,/\n]")
# What may add to the globals, or to a type of another file.
_DECLARES = regex(
    rb"declare (?:global|const|let|var|function|class|interface|type|enum|namespace|module|abstract)\b"
)
_EXTENDS = regex(rb"\n(?!exports|module)[\w$]++\.[\w$.]++\s*+="), regex(rb"\.prototype\.[\w$]++\s*+=(?!=)")


class _Item(NamedTuple):
    """A declaration, an import, or the code between two of these."""

    path: str
    at: int
    text: bytes
    names: set[bytes] | None  # by which it is reached. With None it is needed once its file is
    is_import: bool = False


def shaken(sources: Mapping[str, bytes], manifests: Mapping[str, str], callers: Callers) -> dict[str, bytes]:
    """What is needed of each source."""
    modules = Modules(sources, manifests)
    kept: dict[str, dict[int, bytes]] = {path: {} for path in sources}
    named, due, waiting = {b"default"}, list[_Item](), defaultdict[bytes, list[_Item]](list)
    defined: dict[str, set[bytes]] = {}  # for each file that was reached: exports that lead no further

    def reach(path: str) -> set[bytes]:
        if path not in defined:
            items = [*_items(path, sources[path], callers.get(path, []))]
            for item in items:
                if item.names is None or not named.isdisjoint(item.names):
                    due.append(item)
                for name in item.names or ():
                    waiting[name].append(item)
            own = (item for item in items if not item.is_import and _NO_ALIAS.match(item.text))
            defined[path] = {name for item in own for name in item.names or ()}
        return defined[path]

    for path, source in sources.items():
        if callers.get(path) or any(each.search(b"\n" + source) for each in (_DECLARES, *_EXTENDS)):
            reach(path)
    for path, at, text, names, is_import in due:  # which grows
        if at in kept[path]:
            continue
        kept[path][at] = text
        words = _words(text)
        specifiers = () if words.isdisjoint((b"from", b"import", b"require")) else _MODULE.findall(text)
        files = (modules.find(posixpath.dirname(path), each.decode()) for each in specifiers)
        ends = [*map(reach, filter(None, files))]
        if is_import:  # an edge leads from a wanted file to where each of its imports is defined
            imported = _words(text.partition(b" from ")[0]).difference(*ends) if names is None else set()
            words = imported.union(_RENAMED.findall(text) if b"as" in words else ())
        for word in words - named:
            named.add(word)
            due.extend(waiting.pop(word, ()))
    return {path: b"".join(text for _, text in sorted(items.items())) for path, items in kept.items()}


def _words(text: bytes) -> set[bytes]:
    return set(text.translate(_IN_WORDS).split())


def _items(path: str, source: bytes, callers: list[str | None]) -> Iterator[_Item]:
    source = _COMMENT.sub(b"", b"\n" + source)
    wanted = _words(" ".join(filter(None, callers)).encode(errors="replace"))
    # Whether a file declares globals depends on its having any import or export.
    found = [] if _DECLARES.search(source) else [*_top_level(source)]
    edges = [0, *(edge for each in found for edge in each.span()), len(source)]
    variables = set[bytes]()
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if (text := source[start:end]).strip():
            variables.update(_VARIABLE.findall(text) if b"let" in text or b"var" in text else ())
            yield _Item(path, start, text, None)
    not_ascii = [name for name in variables if not name.isascii()]  # which `_words` takes apart

    def reaches_out(text: bytes) -> bool:
        if b".prototype" in text or (variables and not variables.isdisjoint(_words(text))):
            return True
        if any(name in text for name in not_ascii):
            return True
        return any(each in text for each in (b"exports", b"import", b"require")) and bool(
            OF_MODULES.search(text)
        )

    for each in found:
        text = each[0]
        if each["names"]:
            names = None if None in callers else _words(each["names"]) - _KEYWORDS
            yield _Item(path, each.start(), text, names, is_import=True)
            continue
        if each["kind"] in (b"function", b"class"):
            text = _hollowed(text, each["kind"] == b"class", wanted, reaches_out)
        is_needed = each["name"] in wanted or each["name"] == b"_" or reaches_out(text)  # `_` is no symbol
        yield _Item(path, each.start(), text, None if is_needed else {each["name"]})


def _top_level(source: bytes) -> Iterator[re.Match[bytes]]:
    """The items that stand alone, and not in a block or a template that is written without indentation."""
    depth = backticks = end = 0
    for item in filter(_stands_alone, _ITEM.finditer(source)):
        between, end = source[end : item.start()], item.end()
        depth += _opened(between)
        backticks += between.count(b"`")
        if not depth and not backticks % 2:
            yield item


def _opened(text: bytes) -> int:
    return text.count(b"{") - text.count(b"}")


def _stands_alone(item: re.Match[bytes]) -> bool:
    """Whether it is one whole declaration, and no more."""
    text = item[0].rstrip()
    if item["names"]:
        return not _NAMED_AS_A_KEYWORD.search(text)
    # A block that is closed further in hides the declarations after it, which then start at no depth.
    *inner, depth = accumulate(map(_opened, _INDENTED_DECLARATION.split(text)))
    if depth or 0 in inner or text.count(b"`") % 2:
        return False
    if text.count(b"/*") != text.count(b"*/") or _GOES_ON.match(item.string, item.start() + len(text)):
        return False
    first, last = text[1:].partition(b"\n")[0], text[text.rfind(b"\n") :]
    return not (
        _NEXT_STATEMENT.search(first + last) or (item["kind"] == b"const" and _NEXT_CONSTANT.search(text))
    )


def _hollowed(text: bytes, is_class: bool, wanted: set[bytes], reaches_out: Callable[[bytes], bool]) -> bytes:
    """Without the bodies that the reader would skip."""
    first = _INDENTATION.search(text) if is_class else None

    def hollow(function: re.Match[bytes]) -> bytes:
        heading, body = function["heading"], function["body"]
        if first and (function[1] != first[1] or (b"this" in body and SETS_A_MEMBER.search(body))):
            return function[0]
        is_read = not heading.isascii() or not wanted.isdisjoint(_words(heading)) or reaches_out(body)
        return function[0] if is_read else function[0].removesuffix(body)

    return (_METHOD if is_class else _TOP_FUNCTION).sub(hollow, text)
