"""Keep a syntax error from spoiling more of a file than the item that it is in."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from stilltrue.codebase.languages.rules import Language
from stilltrue.codebase.symbols.damage.layout import Layout
from stilltrue.codebase.symbols.outline import Site
from stilltrue.patterns import regex

# At the left margin, these carry an item on: clauses, labels, preprocessor lines, closing brackets.
_STARTS_AN_ITEM = regex(
    rb"(?!(?:else|elif|elsif|except|finally|catch|rescue|ensure|end|where|case)\b|\w+:\s*\n)(?:[\w@]|#\[)"
)
_NAME = regex(r"[\w$]+")


def item_starts(root: Node, source: bytes, language: Language) -> list[Node]:
    """The nodes at which a new top-level item seems to begin, going by layout where the tree is broken."""
    starts: list[Node] = []
    before: Node | None = None
    waiting = root.children[::-1]
    while waiting:
        node = waiting.pop()
        if node.start_byte == node.end_byte or "comment" in node.type:
            continue
        if node.child_count and node.type not in language.unindented and (node.has_error or _swallows(node)):
            waiting += reversed(node.children)
            continue
        at_margin = node.start_point[1] == 0 and _STARTS_AN_ITEM.match(source, node.start_byte)
        if at_margin and before and _ends_an_item(before, node, source, language):
            starts.append(node)
        before = node
    return starts


def swallowed_starts(root: Node, layout: Layout) -> Iterator[int]:
    """Where an item begins in what the parser, once astray, took for a string or a comment."""
    for at in (block.start for block in layout.blocks if not block.around):
        if layout.source[at - 1 : at] == b"\n" and _STARTS_AN_ITEM.match(layout.source, at):
            item, token = root.first_child_for_byte(at), root.descendant_for_byte_range(at, at + 1)
            if item and item.has_error and token and token.start_byte < at and not token.child_count:
                yield at


def _swallows(node: Node) -> bool:
    """Whether an indented block, for want of its end, took in the definitions that follow it."""
    return node.start_point[1] > 0 and any(
        child.start_point[1] == 0 and child.child_by_field_name("name") for child in node.children
    )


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
