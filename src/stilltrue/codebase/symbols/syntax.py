"""One source file as tree-sitter reads it."""

from functools import cache
from importlib import import_module
from itertools import pairwise

import tree_sitter
from tree_sitter import Node, Parser, Range

from stilltrue.codebase.languages import Grammar
from stilltrue.codebase.languages.rules import Language
from stilltrue.codebase.symbols import fingerprint, limits, recovery
from stilltrue.codebase.symbols.outline import Site, find_sites, group_symbols
from stilltrue.codebase.symbols.symbol import Outline, Symbol


class ParsedSource:
    """The symbols of a file. Each fingerprint is worked out when it is first asked for."""

    def __init__(self, grammar: Grammar, source: bytes) -> None:
        self._grammar, self._language = _load(grammar)
        self.source = source = self._language.prepare(source) if self._language.prepare else source
        self.roots: list[Node] = []
        self._sites: list[Site] = []
        self._fingerprints: dict[tuple[str, str], str] = {}
        unreadable: set[str] = set()
        for root, start, end in self._items():
            sites = find_sites(root, source, self._language, self._parse_inside)
            limits.check_overlap(root, sites)
            if root.has_error:
                unreadable |= recovery.unreadable_names(source[start:end], start, sites)
                sites = [recovery.with_spill(site, source, end) for site in sites]
            self.roots.append(root)
            self._sites += sites
        groups = group_symbols(self._sites)
        self.groups = {symbol.identity: sites for symbol, sites in groups.items()}
        self.outline = Outline(tuple(groups), frozenset(unreadable))

    def fingerprint(self, symbol: Symbol) -> str:
        key = symbol.identity
        if key not in self._fingerprints:
            self._fingerprints[key] = fingerprint.of_sites(self.groups[key], self.source, self._language)
        return self._fingerprints[key]

    def file_fingerprint(self) -> str:
        return fingerprint.of_file(self.roots, self._sites, self.source, self._language)

    def _items(self) -> list[tuple[Node, int, int]]:
        """The whole file or, after a syntax error, each top-level item parsed alone; with their offsets."""
        root = self._parse()
        starts = recovery.item_starts(root, self.source, self._language) if root.has_error else []
        if not starts:
            return [(root, 0, len(self.source))]
        cuts = [(0, (0, 0)), *((node.start_byte, node.start_point) for node in starts)]
        cuts.append((len(self.source), (self.source.count(b"\n"), 0)))
        return [
            (self._parse(Range(first, last, start, end)), start, end)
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
