"""Link a language's files, or after an edit only those whose lookups it answers differently."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from stilltrue.cache import digest
from stilltrue.codebase.edges.facts import ANY, Facts, Lookup, Term
from stilltrue.codebase.edges.interfaces import Offers
from stilltrue.codebase.edges.linking import Linker, Links, checksum
from stilltrue.codebase.edges.resolving.resolver import Resolver

_Version = tuple[str, list[list[Lookup]]]  # a file's blob, and what its extensions bear on
_Interfaces = Callable[[str, str], Facts | None]  # by path and blob


class Linked(NamedTuple):
    """What is kept of one language, as plain data."""

    layout: str  # a digest of the manifests and packages
    vocabulary: list[list[str]]  # as sets, they would be slow to store
    versions: dict[str, _Version]
    leads: dict[str, dict[Term, str]]  # where each file's imports lead
    links: dict[str, tuple[Any, ...]]


class Relinker:
    def __init__(self, resolver: Resolver, blobs: dict[str, str]) -> None:
        layout = digest(repr((resolver.manifests, resolver.layout())))
        self._resolver, self._linker = resolver, Linker(resolver)
        versions = {file.path: (blobs[file.path], lookups) for file, lookups in resolver.prepare().items()}
        leads = {path: resolver.leads(file) for path, file in resolver.files.items()}
        self.linked = Linked(layout, [*map(list, self._linker.vocabulary)], versions, leads, {})

    def keep(self, old: Linked, interfaces: _Interfaces, moved: list[int]) -> None:
        """Take over the links that still hold. `moved` has today's number for each node of then."""
        now = self.linked
        if old.layout != now.layout:
            return
        changed: dict[int, set[int]] = defaultdict(set)
        for place, key in self._changes(old, interfaces):
            changed[checksum(place)].add(checksum(key))
        sought = set(changed).union(*changed.values())
        for path, (asked, edges, unresolved) in old.links.items():
            met = sought.intersection(array("I", asked)) if sought else sought
            is_reached = any(not met.isdisjoint(changed[place]) for place in met if place in changed)
            if not is_reached and path in now.versions and old.versions[path][0] == now.versions[path][0]:
                now.links[path] = (
                    asked,
                    [(moved[source], moved[target], kind, line) for source, target, kind, line in edges],
                    [(moved[caller], name, line) for caller, name, line in unresolved],
                )

    def _changes(self, old: Linked, interfaces: _Interfaces) -> Iterator[Lookup]:
        now = self.linked
        for words, today in zip(old.vocabulary, self._linker.vocabulary, strict=True):
            yield from ((ANY, word) for word in today.symmetric_difference(words))
        for path in old.versions.keys() | now.versions.keys():
            before, after = old.versions.get(path), now.versions.get(path)
            if before and after:
                leads = old.leads[path]
                is_new = any(leads.get(term, lead) != lead for term, lead in now.leads[path].items())
            else:  # in Python, a file or folder is a member of its package
                is_new = True
                yield from ((ANY, word) for word in re.split("[/.]", path))
            if is_new or before != after:
                ours, theirs = (_offers(path, each, interfaces) for each in (before, after))
                yield from (each[0] for each in (ours | theirs if is_new else ours ^ theirs))
                yield from [(path, ANY)] * is_new

    def link(self, path: str, body: Facts) -> None:
        self.linked.links[path] = tuple(self._linker.link(self._resolver.files[path], body))

    def all_links(self) -> list[Links]:
        return [*map(Links._make, self.linked.links.values()), self._linker.further_links()]


def _offers(path: str, version: _Version | None, interfaces: _Interfaces) -> set[tuple[Lookup, object, int]]:
    if version is None:
        return set()
    facts = interfaces(path, version[0])
    return Offers(path, facts, version[1]).all if facts else {((ANY, ANY), object(), 0)}
