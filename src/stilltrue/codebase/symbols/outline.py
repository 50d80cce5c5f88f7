"""Find the definitions in a syntax tree and name them."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from stilltrue.codebase.languages.rules import SECTIONS, FoundSymbol, Language, Scope
from stilltrue.codebase.symbols.symbol import Symbol, named_apart
from stilltrue.errors import TextError

MAX_NESTED_DEFINITIONS = 100


class Item(NamedTuple):
    """A stretch of a file that was parsed alone."""

    root: Node
    start: int
    end: int


class Site(NamedTuple):
    """A definition in its place in the file."""

    definition: FoundSymbol
    name: str
    parts: tuple[str, ...]
    scope: Scope
    nodes: Sequence[Node]  # its attributes, the keywords that lead up to it, and itself
    lines: tuple[int, int]
    members: list["Site"]


class _Search(NamedTuple):
    scope: Scope
    siblings: list[Site]  # the members of the definition that the scope belongs to
    lead: Sequence[Node] | None = None  # inside a wrapper: what stands before it
    depth: int = 0

    def inside(self, node: Node, scope: Scope, lead: Sequence[Node] | None) -> "_Search":
        """The same search, looking through a node that defines nothing itself."""
        _, owners, kind, trait, label, section, instance, _ = scope  # as `_replace` is slow
        return _Search(
            Scope(node, owners, kind, trait, label, section, instance), self.siblings, lead, self.depth
        )


def find_sites(
    root: Node, source: bytes, language: Language, parse_inside: Callable[[Node], Node]
) -> list[Site]:
    """Every definition under `root`, in the order of the file."""
    sites: list[Site] = []
    searches = [_Search(Scope(root), [])]
    while searches:
        search = searches.pop()
        if search.depth > MAX_NESTED_DEFINITIONS:
            raise TextError(
                f"definitions are nested more than {MAX_NESTED_DEFINITIONS} deep; anchor a file without them",
                search.scope.node.start_point[0] + 1,
            )
        for node, lead, scope in _candidates(search, language, parse_inside, searches):
            for found in language.finders[node.type](node, scope):
                if isinstance(found, Scope):
                    searches.append(_Search(found, search.siblings, None, search.depth + 1))
                elif found.name and found.name != "_":
                    site = _place(found, node, lead, scope, language)
                    sites.append(site)
                    search.siblings.append(site)
                    if found.members and _may_hold_definitions(found, found.members, source, language):
                        label = site.name if site.scope.label else None
                        inner = Scope(found.members, site.parts, found.kind, site.scope.trait, label)
                        searches.append(_Search(inner, site.members, None, search.depth + 1))
    return sorted(sites, key=lambda site: (site.nodes[-1].start_byte, len(site.parts)))


def _may_hold_definitions(found: FoundSymbol, members: Node, source: bytes, language: Language) -> bool:
    if found.kind != "function":
        return True
    start = members.start_byte - 1 - (members.start_point[1] if language.indentation_matters else 0)
    return bool(language.nested and language.nested.search(source, start, members.end_byte))


def _may_nest(node: Node, language: Language) -> bool:
    return bool(
        node.child_count
        and not node.is_error
        and language.nested
        and language.nested.search(node.text or b"")
    )


def _candidates(
    search: _Search, language: Language, parse_inside: Callable[[Node], Node], searches: list[_Search]
) -> Iterable[tuple[Node, Sequence[Node], Scope]]:
    """The nodes of a scope that have a finder, each with what leads up to it. Adds to `searches`."""
    scope = search.scope
    container = scope.node
    if scope.unparsed and not (inside := parse_inside(container)).has_error:
        container = inside
    if container.type in language.unparsed:
        yield container, (), scope
        return
    in_wrapper = search.lead is not None
    lead = list(search.lead or ())
    looks_inside = language.nests_anywhere and scope.kind == "function"
    is_damaged_root = container.has_error and search.depth == 0 and container.parent is None
    for node in _placeable(container) if is_damaged_root else container.children:
        kind = node.type
        if kind in language.finders:
            yield node, lead, scope
        elif kind in language.wrappers:
            searches.append(search.inside(node, scope, lead[:]))
        elif kind in language.transparent:
            searches.append(search.inside(node, scope, None))
        elif kind in language.ignored or kind == ",":
            continue
        elif kind in language.sections and node.text in SECTIONS:
            scope = scope._replace(section=node.text)
        elif in_wrapper or kind in language.attributes:
            lead.append(node)
            continue
        elif looks_inside and _may_nest(node, language):
            searches.append(search.inside(node, scope, None))
        if lead and not in_wrapper:
            lead = []


def _placeable(damaged: Node) -> list[Node]:
    """The nodes of a damaged item, less the indented ones after the error, whose owner is lost."""
    found = []
    is_lost = damaged.is_error
    waiting = damaged.children[::-1]
    while waiting:
        node = waiting.pop()
        if node.is_error:
            waiting += reversed(node.children)
        elif not is_lost or node.start_point[1] == 0:
            found.append(node)
        is_lost = is_lost or node.has_error
    return found


def _place(found: FoundSymbol, node: Node, lead: Sequence[Node], scope: Scope, language: Language) -> Site:
    nodes = found.nodes or [*lead, node]
    owners = (*scope.owners, *found.owners)
    name = f"{found.name}!" if found.kind == "macro" and language.macros_end_in_bang else found.name
    if owners:
        name = (
            f"{scope.label or language.separator.join(owners)}{found.separator or language.separator}{name}"
        )
    last_line, last_column = nodes[-1].end_point
    lines = (nodes[0].start_point[0] + 1, last_line + (last_column > 0))
    return Site(found, name, (*owners, found.name), scope, nodes, lines, [])


def group_symbols(sites: Iterable[Site]) -> dict[Symbol, list[Site]]:
    """One symbol for each name and kind."""
    groups: dict[tuple[str, str], list[Site]] = {}
    functions = set()
    for site in sites:
        groups.setdefault((site.name, site.definition.kind), []).append(site)
        if site.definition.kind == "function":
            functions.add(site.parts)
    symbols = []
    for (name, kind), group in groups.items():
        first, spans = group[0], tuple([site.lines for site in group])
        symbols.append(Symbol(name, first.parts, kind, spans, first.scope.trait, _instances(group)))
    return dict(zip(named_apart(symbols, functions), groups.values(), strict=True))


def instance_name(site: Site) -> str | None:
    name = site.scope.instance and f"{site.scope.instance.replace('<>', '')}::{site.parts[-1]}"
    return name if name != site.name else None


def _instances(group: list[Site]) -> tuple[tuple[str, tuple[tuple[int, int], ...]], ...]:
    spans: dict[str, list[tuple[int, int]]] = {}
    for site in group:
        if name := instance_name(site):
            spans.setdefault(name, []).append(site.lines)
    return tuple((name, tuple(lines)) for name, lines in spans.items())
