"""Keep a syntax error from spoiling more of a file than the item that it is in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

    from stilltrue.codebase.languages.rules import Language
    from stilltrue.codebase.outline import Site

# At the left margin, these carry an item on: clauses, labels, preprocessor lines, closing brackets.
_STARTS_AN_ITEM = re.compile(
    rb"(?!(?:else|elif|elsif|except|finally|catch|rescue|ensure|end|where|case)\b|\w+:\s*\n)(?:[\w@]|#\[)"
)
_NAME = re.compile(r"[\w$]+")


def item_starts(root: Node, source: bytes, language: Language) -> list[Node]:
    """The nodes at which a new top-level item seems to begin, going by layout where the tree is broken."""
    starts: list[Node] = []
    before: Node | None = None
    waiting = root.children[::-1]
    while waiting:
        node = waiting.pop()
        if node.start_byte == node.end_byte or "comment" in node.type:
            continue
        if node.has_error and node.child_count and node.type not in language.unindented:
            waiting += reversed(node.children)
            continue
        at_margin = node.start_point[1] == 0 and _STARTS_AN_ITEM.match(source, node.start_byte)
        if at_margin and before and _ends_an_item(before, node, source, language):
            starts.append(node)
        before = node
    return starts


def _ends_an_item(last: Node, following: Node, source: bytes, language: Language) -> bool:
    if last.type in language.attributes:
        return False
    if language.indentation_matters or source.endswith((b"}", b";", b"end"), 0, last.end_byte):
        return True
    is_indented = source.startswith((b" ", b"\t"), last.end_byte - last.end_point[1])
    return is_indented or b"\n\n" in source[last.end_byte - 1 : following.start_byte]


def unreadable_names(item: bytes, offset: int, sites: Iterable[Site]) -> set[str]:
    """The names in a damaged item, less those inside the definitions that were read whole."""
    names: set[str] = set()
    at = 0
    for site in sites:
        # Its owner may have been misread, so it may not be found under its full name.
        names.add(site.parts[-1])
        start, end = site.nodes[-1].start_byte - offset, site.nodes[-1].end_byte - offset
        if start >= at and not any(node.has_error for node in site.nodes):
            names.update(_NAME.findall(item[at:start].decode(errors="replace")))
            at = end
    return names.union(_NAME.findall(item[at:].decode(errors="replace")))
