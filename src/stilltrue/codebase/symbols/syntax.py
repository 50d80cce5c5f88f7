"""One source file as tree-sitter reads it."""

from bisect import bisect_left
from functools import cache, cached_property
from importlib import import_module
from itertools import pairwise
from typing import TYPE_CHECKING

import tree_sitter
from tree_sitter import Node, Parser, Range

from stilltrue.codebase.languages import Grammar
from stilltrue.codebase.languages.rules import Language
from stilltrue.codebase.symbols import fingerprint, limits
from stilltrue.codebase.symbols.instances import arguments_of
from stilltrue.codebase.symbols.outline import Item, Site, find_sites, group_symbols, instance_name
from stilltrue.codebase.symbols.symbol import Outline, Symbol

if TYPE_CHECKING:  # sound code needs nothing of `damage`
    from stilltrue.codebase.symbols.damage.layout import Layout
    from stilltrue.codebase.symbols.damage.net import Net


class ParsedSource:
    """The symbols of a file. Each fingerprint is worked out when it is first asked for."""

    def __init__(self, grammar: Grammar, source: bytes) -> None:
        self._grammar, self._language = _load(grammar)
        self.source = source = self._language.prepare(source) if self._language.prepare else source
        items = self._items()
        self.roots = [item.root for item in items]
        self._sites: list[Site] = []
        self._fingerprints: dict[tuple[str, str], str] = {}
        unreadable: set[str] = set()
        for root, start, end in items:
            sites = find_sites(root, source, self._language, self._parse_inside)
            limits.check_overlap(root, sites)
            if root.has_error:
                from stilltrue.codebase.symbols.damage.recovery import unreadable_names

                unreadable |= unreadable_names(source[start:end], start, sites)
            self._sites += sites
        groups = group_symbols(self._sites)
        self.groups = {symbol.identity: sites for symbol, sites in groups.items()}
        self._wholes = {each.identity: symbol for symbol in groups for each in (symbol, *symbol.narrower())}
        damaged = [item for item in items if item.root.has_error]
        self._net: Net | None = None
        if damaged:
            from stilltrue.codebase.symbols.damage import net

            self._net = net.Net(self._layout, damaged, groups)
            unreadable.update(symbol.word for symbol in self._net.caught)
        symbols = map(self._net.widened, groups) if self._net else groups
        self.outline = Outline(
            tuple(symbols), frozenset(unreadable), is_damaged=len(items) > 1 or bool(damaged)
        )

    def fingerprint(self, symbol: Symbol) -> str:
        key = symbol.identity
        if key not in self._fingerprints:
            whole = self._wholes[key]
            more = [catch.tokens for catch in self._net.caught.get(whole, ())] if self._net else []
            if whole.identity != key and (arguments := arguments_of(symbol)):
                more.append([arguments.encode()])
            self._fingerprints[key] = fingerprint.of_sites(
                self._sites_of(symbol), self.source, self._language, more
            )
        return self._fingerprints[key]

    def file_fingerprint(self) -> str:
        misread = [text for _, text in self._net.strings] if self._net else []
        return fingerprint.of_file(self.roots, self._sites, self.source, self._language, misread)

    def same_text_in(self, other: "ParsedSource", symbol: Symbol) -> tuple[tuple[int, int], ...]:
        """The lines at which another version has all of the symbol's text unchanged, if it does."""
        from stilltrue.codebase.symbols.damage.verbatim import same_blocks

        caught = self._net.caught.get(self._wholes[symbol.identity], []) if self._net else []
        blocks = same_blocks(symbol, self._sites_of(symbol), caught, self._layout, other._layout)
        return tuple(map(other._layout.span, blocks))

    def _sites_of(self, symbol: Symbol) -> list[Site]:
        group = self.groups[self._wholes[symbol.identity].identity]
        return [site for site in group if instance_name(site) == symbol.name] or group

    @cached_property
    def _layout(self) -> "Layout":
        from stilltrue.codebase.symbols.damage.layout import Layout

        return Layout(self.source, self._language)

    def _items(self) -> list[Item]:
        """The whole file or, after a syntax error, each top-level item parsed alone."""
        root, size = self._parse(), len(self.source)
        if not root.has_error:
            return [Item(root, 0, size)]
        from stilltrue.codebase.symbols.damage import recovery

        starts = {node.start_byte for node in recovery.item_starts(root, self.source, self._language)}
        starts.update(recovery.swallowed_starts(root, self._layout))
        if not starts:
            return [Item(root, 0, size)]
        cuts = [(at, (bisect_left(self._layout.line_starts, at), 0)) for at in (0, *sorted(starts), size)]
        return [
            Item(self._parse(Range(first, last, start, end)), start, end)
            for (start, first), (end, last) in pairwise(cuts)
        ]

    def parse_text(self, text: bytes) -> Node:
        """Other text, by the same grammar and within the same limits."""
        return self._parse(None, text)

    def _parse_inside(self, brackets: Node) -> Node:
        first, last = brackets.children[0], brackets.children[-1]
        return self._parse(Range(first.end_point, last.start_point, first.end_byte, last.start_byte))

    def _parse(self, only: Range | None = None, text: bytes | None = None) -> Node:
        parser = Parser(self._grammar, included_ranges=[only]) if only else Parser(self._grammar)
        root = limits.parse_in_time(parser, self.source if text is None else text).root_node
        limits.check_depth(root)
        return root


@cache
def _load(grammar: Grammar) -> tuple[tree_sitter.Language, Language]:
    entry = getattr(import_module(grammar.wheel), grammar.entry)
    return tree_sitter.Language(entry()), import_module(
        f"stilltrue.codebase.languages.{grammar.rules}"
    ).LANGUAGE
