"""The safety net: text in or beside a syntax error counts for the symbol that layout gives it to.

That is what a definition's block holds beyond what was parsed, a block under its name that was not
parsed as its own, and a string that the parser took for code or for a comment.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from stilltrue.codebase.symbols.damage.headings import Name, is_function, is_type, names_in
from stilltrue.codebase.symbols.damage.layout import CodeBlock, Layout
from stilltrue.codebase.symbols.outline import Item, Site
from stilltrue.codebase.symbols.symbol import Symbol


class Catch(NamedTuple):
    tokens: list[bytes]
    block: CodeBlock | None = None


def misread_strings(layout: Layout, damaged: Sequence[Item]) -> list[tuple[int, bytes]]:
    """Each with its offset. A `//` in one may have hidden the rest of its line too."""
    found = []
    for root, first, last in damaged:
        for start, end in layout.strings[
            bisect_left(layout.strings, (first,)) : bisect_left(layout.strings, (last,))
        ]:
            around, at_end = (root.descendant_for_byte_range(at, end) or root for at in (start, end - 1))
            if around.has_error and around.byte_range != (start, end):
                hidden = layout.tokens(end, at_end.end_byte) if "comment" in at_end.type else []
                found.append((start, b" ".join([layout.source[start + 1 : end - 1], *hidden])))
    return found


class Net:
    def __init__(self, layout: Layout, damaged: Sequence[Item], groups: Mapping[Symbol, list[Site]]) -> None:
        self._layout = layout
        self._names = cache(lambda block: names_in(layout, block))
        self.strings = misread_strings(layout, damaged)
        self.caught: dict[Symbol, list[Catch]] = {}
        self._placed = sorted(
            ((name_offset(site), symbol, site) for symbol, sites in groups.items() for site in sites),
            key=lambda place: place[0],
        )
        self._offsets = [offset for offset, _, _ in self._placed]
        self._named: dict[tuple[str, str], list[Symbol]] = {}  # by owner and word
        self._keywords: set[tuple[Symbol, str]] = set()  # such as `struct`, where it was read
        for symbol, (site, *_) in groups.items():
            is_free = site.scope.kind == "module" and not site.definition.owners
            for owner in {*symbol.parts[-2:-1], *([""] if is_free else [])}:
                self._named.setdefault((owner, symbol.word), []).append(symbol)
        starts, unread = [item.start for item in damaged], []
        for block in layout.blocks:
            headed = self._headed(block)
            for name in self._names(block) if headed else ():
                for symbol, _ in headed:
                    if name.word == symbol.word and name.keyword and not name.has_parameters:
                        self._keywords.add((symbol, name.keyword))
            at = bisect_left(starts, block.end)
            if at and damaged[at - 1].end > block.start:
                self._catch_rest(block, headed)
                unread.append((block, headed))
        for block, headed in unread:
            for symbol in dict.fromkeys(self._twins(block, headed)):
                self.caught.setdefault(symbol, []).append(Catch(layout.tokens(block.start, block.end), block))
        self._catch_strings()

    def widened(self, symbol: Symbol) -> Symbol:
        """With the lines of all that was caught, so that a diff shows them."""
        spans = set(symbol.spans)
        for first, last in (
            self._layout.span(each.block) for each in self.caught.get(symbol, ()) if each.block
        ):
            touching = {span for span in spans if span[0] <= last and first <= span[1]}
            lines = [first, last, *(line for span in touching for line in span)]
            spans = spans - touching | {(min(lines), max(lines))}
        return symbol._replace(spans=tuple(sorted(spans))) if symbol in self.caught else symbol

    def _headed(self, block: CodeBlock) -> list[tuple[Symbol, Site]]:
        """The definitions that are named in its header, less their members."""
        inside = self._placed[
            bisect_left(self._offsets, block.start) : bisect_left(self._offsets, block.body)
        ]
        depth = min((len(site.parts) - len(site.definition.owners) for _, _, site in inside), default=0)
        return [
            (symbol, site)
            for _, symbol, site in inside
            if len(site.parts) - len(site.definition.owners) == depth
        ]

    def _catch_rest(self, block: CodeBlock, headed: list[tuple[Symbol, Site]]) -> None:
        tokens, at = [], block.start
        parsed = sorted(node.byte_range for _, site in headed for node in site.nodes)
        for start, end in [*parsed, (block.end, block.end)] if headed else ():
            tokens += self._layout.tokens(at, min(start, block.end))
            at = max(at, end)
        for symbol in dict(headed) if set(tokens) - {b",", b";"} else ():
            self.caught.setdefault(symbol, []).append(Catch(tokens, block))

    def _twins(self, block: CodeBlock, headed: list[tuple[Symbol, Site]]) -> Iterator[Symbol]:
        """The symbols that it may define once more, though it was not read so."""
        if any(is_function(self._names(outer)) for outer in block.around):
            return
        has_value = b"=" in self._layout.code[block.start : block.body]
        is_bare = block.body == block.end and not has_value
        for name in self._names(block):
            if is_bare and not (name.has_parameters and name.keyword):
                continue  # a call, or a forward declaration
            # A function that was taken for a variable, with its parameters for a value, was not read.
            rightly = (symbol for symbol, _ in headed if symbol.kind != "value" or not name.has_parameters)
            read = max((len(symbol.parts) for symbol in rightly if symbol.word == name.word), default=0)
            for symbol in self._namesakes(name, block):
                is_callable = symbol.kind == "function" and (name.has_parameters or name.keyword == "def")
                is_set = symbol.kind == "value" and has_value and self._layout.language.has_preprocessor
                fits = is_callable or is_set or (symbol, name.keyword) in self._keywords
                if fits and len(symbol.parts) > read:
                    yield symbol

    def _namesakes(self, name: Name, block: CodeBlock) -> Iterator[Symbol]:
        """Those of the owner that it names itself, or else of one that a header around it names."""
        if name.qualifier not in ("", "self"):
            owners = {name.qualifier}
        else:
            headers = (self._layout.code[each.start : each.body] for each in block.around or [block])
            owners = set(re.findall(r"[\w$]+", b" ".join(headers).decode(errors="replace")))
            owners |= set() if any(is_type(self._names(outer)) for outer in block.around) else {""}
        for owner in sorted(owners):
            yield from self._named.get((owner, name.word), ())

    def _catch_strings(self) -> None:
        for _, symbol, site in self._placed if self.strings else ():
            first, last = (
                bisect_left(self.strings, (at,)) for at in (site.nodes[0].start_byte, site.nodes[-1].end_byte)
            )
            if first < last:
                self.caught.setdefault(symbol, []).append(
                    Catch([text for _, text in self.strings[first:last]])
                )


def name_offset(site: Site) -> int:
    return (site.definition.name_node or site.nodes[-1]).start_byte
