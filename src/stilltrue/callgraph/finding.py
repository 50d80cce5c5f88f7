"""Symbols and files by a part of their name, by a misspelling, or as an anchor would name them."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from stilltrue.callgraph.answer import Answer, answer, row
from stilltrue.callgraph.graph import CallGraph, is_product
from stilltrue.callgraph.settings import keys_named, keys_with
from stilltrue.code_reference import parse_place, path_in_repo, paths_ending_in
from stilltrue.codebase.edge_sources import CALLABLE
from stilltrue.codebase.edges.graph import CONTAINS, Node
from stilltrue.codebase.relations import Code
from stilltrue.codebase.scip.index import index_of
from stilltrue.codebase.symbols import spelling
from stilltrue.codebase.symbols.formats import KEYS, format_of
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.errors import StilltrueError, TextError
from stilltrue.patterns import regex
from stilltrue.wording import listed

_MATCHES = ("exact", "prefix", "substring", "fuzzy")
_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")
_LIKENESS = 0.8


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _fuzzy(text: str) -> Callable[[str], bool]:
    """All its words in any order, the starts of a name's words run together, or a slip of the fingers."""
    from difflib import SequenceMatcher

    wanted, words = _plain(text), [word.casefold() for word in _WORD.findall(text)]
    likeness = SequenceMatcher(b=wanted)

    @cache
    def abbreviates(letters: str, parts: tuple[str, ...]) -> bool:
        if not letters or not parts:
            return not letters
        lengths = (n for n in range(1, len(letters) + 1) if parts[0].startswith(letters[:n]))
        return any(abbreviates(letters[length:], parts[1:]) for length in lengths)

    @cache
    def fits(name: str) -> bool:
        plain = _plain(name)
        if all(word in plain for word in words):
            return True
        if plain[:1] == wanted[:1] and abbreviates(wanted, tuple(map(str.casefold, _WORD.findall(name)))):
            return True
        likeness.set_seq1(plain)
        ratios = (likeness.real_quick_ratio, likeness.quick_ratio, likeness.ratio)
        return all(ratio() >= _LIKENESS for ratio in ratios)

    return fits


def _matching(call_graph: CallGraph, text: str, nodes: list[Node]) -> list[tuple[Node, str, int]]:
    """The best first, each with how it matches and how often it is used. Case and separators do not count."""
    wanted, is_qualified, plain = _plain(text), bool(re.search(r"\w(?:::|[.#/ ])\w", text)), cache(_plain)
    found: dict[Node, int] = {}
    for node in nodes if wanted else ():
        own = plain(node.name if node.symbol else node.name.rpartition(".")[0])
        whole = plain("".join(node.parts) or node.path) if is_qualified else own
        if wanted in whole:
            is_exact = wanted == own or (is_qualified and whole.endswith(wanted) and own in wanted)
            found[node] = 0 if is_exact else 1 if own.startswith(wanted) else 2
    if wanted and not found:
        fits = _fuzzy(text)
        found = {node: 3 for node in nodes if fits(".".join(node.parts) if is_qualified else node.name)}
    uses = Counter(edge.target for edge in call_graph.source.graph.edges() if edge.relation != CONTAINS)

    def order(node: Node) -> tuple[object, ...]:
        is_aside = not is_product(node.path) or call_graph.is_test(node)
        return found[node] > 0, is_aside, found[node], node.name != text, -uses[node], len(node.name)

    return [(node, _MATCHES[found[node]], uses[node]) for node in sorted(found, key=order)]


def find(call_graph: CallGraph, text: str, kind: str | None = None) -> Answer:
    nodes = [node for node in call_graph.source.graph.nodes if kind in (None, node.kind)]
    found = _matching(call_graph, text.strip(), nodes)
    if kind in (None, "key") and all(how == "fuzzy" for _, how, _ in found):
        found = _matching(call_graph, text.strip(), nodes + keys_with(call_graph, text))
    rows = [
        row(call_graph, node, match=how, uses=uses, test=call_graph.is_test(node))
        for node, how, uses in found
    ]
    return answer(call_graph, None, {"matches": rows})


def path_from(call_graph: CallGraph, written: str, here: Path) -> str | None:
    """A file or folder, from the current folder or from the repo's root."""
    root = call_graph.repo.root
    return path_in_repo(root, written, (here, root), call_graph.source.snapshot.entry)


def meanings(call_graph: CallGraph, reference: str, here: Path) -> list[Node]:
    """Of `PATH`, `PATH::Symbol`, `PATH:LINE` or a symbol. A path may be given by its ending."""
    files = call_graph.source.files
    written, name, line = parse_place(reference)
    exact = (
        path_from(call_graph, written, here) if written.isprintable() and {".", "/"} & {*written} else None
    )
    if exact and call_graph.source.snapshot.files(exact):
        raise StilltrueError(
            f"`{written}` is a folder. Name a file or a symbol, or try `stilltrue code tour`."
        )
    paths = [exact] if exact in files else paths_ending_in(written, files)
    if exact and name and format_of(exact) == KEYS:
        return keys_named(call_graph, exact, name)
    if exact and not paths and line is None and not name:
        return [call_graph.file(exact)]
    if paths and line is not None:
        return [_around(call_graph, path, line) for path in paths]
    if paths and not name:
        return _likeliest(call_graph, [files[path][0] for path in paths])
    if paths:
        return [node for path in paths for node in _named(call_graph, path, name)]
    with suppress(TextError):
        own, index = spelling.own_name(reference), index_of(call_graph.repo)
        holders = {node.path: None for node in call_graph.source.graph.nodes if own in node.name}
        for among in (lambda: holders, lambda: index.mentioning(own) if index else ()):
            if found := [node for path in among() for node in _named(call_graph, path, reference, own)]:
                return _likeliest(call_graph, found)
    return [node for node in keys_with(call_graph, reference) if node.symbol == reference]


def _around(call_graph: CallGraph, path: str, line: int) -> Node:
    around = (node for node in call_graph.source.symbols(path) if node.first_line <= line <= node.last_line)
    return min(around, key=lambda node: node.last_line - node.first_line, default=call_graph.file(path))


def _named(call_graph: CallGraph, path: str, name: str, own: str = "") -> list[Node]:
    symbols = []
    for node in call_graph.source.symbols(path):
        if own not in node.name:
            continue
        trait = re.fullmatch(r"(?:.*::)?<.* as (.*)>::.*", node.symbol or "")
        kind = "function" if node.kind == "method" else node.kind
        symbols.append(Symbol(node.symbol or "", node.parts, kind, (), trait and trait[1]))
    codes = (Code("", path, symbol.name) for symbol in spelling.resolve(name, path, symbols))
    return list(filter(None, map(call_graph.source.node, codes)))


def _likeliest(call_graph: CallGraph, found: list[Node]) -> list[Node]:
    """What has edges before what has none, the product before its tests, a trait before its impls."""
    found = [node for node in found if node.kind in (*CALLABLE, "type")] or found
    found = [node for node in found if is_product(node.path) and not call_graph.is_test(node)] or found
    return [node for node in found if set(call_graph.declarations(node)).isdisjoint(found)] or found


def only(call_graph: CallGraph, reference: str, found: list[Node]) -> Node:
    if len(found) == 1:
        return found[0]
    if found:
        found = sorted(found, key=lambda node: -len(call_graph.source.edges_to(node)))
        cause = f"`{reference}` is ambiguous. Give one of:"
    else:
        name = reference.rpartition("/")[2]
        found = [each[0] for each in _matching(call_graph, name, call_graph.source.graph.nodes)[:5]]
        remedy = "The nearest are:" if found else "Try `stilltrue code find` with a part of its name."
        cause = f"{call_graph.repo.name} has no symbol or file `{reference}`. {remedy}"
    raise StilltrueError(cause + listed(call_graph.id(node).partition(":")[2] for node in found))
