"""Link a language's files, or after an edit only those whose lookups it answers differently."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from stilltrue.cache import digest
from stilltrue.codebase.edges.facts import ANY, Facts, Lookup
from stilltrue.codebase.edges.interfaces import Offers
from stilltrue.codebase.edges.linking import Linker, Links, checksum
from stilltrue.codebase.edges.resolving.resolver import Resolver


class Linked(NamedTuple):
    """What is kept of one language, as plain data."""

    layout: str  # a digest of all that says where an import leads
    vocabulary: list[list[str]]  # as sets, they would be slow to store
    versions: dict[str, tuple[str, list[list[Lookup]]]]  # each file's blob, and what its extensions bear on
    links: dict[str, tuple[Any, ...]]


class Relinker:
    def __init__(self, resolver: Resolver, blobs: dict[str, str]) -> None:
        layout = digest(repr(([*resolver.files], resolver.manifests, resolver.layout())))
        self._resolver, self._linker = resolver, Linker(resolver)
        versions = {file.path: (blobs[file.path], lookups) for file, lookups in resolver.prepare().items()}
        self.linked = Linked(layout, [*map(list, self._linker.vocabulary)], versions, {})

    def keep(self, old: Linked, interface: Callable[[str, str], Facts | None], moved: list[int]) -> None:
        """Take over the links that still hold. `moved` has today's number for each node of then."""
        if old.layout != self.linked.layout:
            return
        changed: dict[int, set[int]] = defaultdict(set)
        for place, key in self._changes(old, interface):
            changed[checksum(place)].add(checksum(key))
        sought = set(changed).union(*changed.values())
        for path, (asked, edges, unresolved) in old.links.items():
            met = sought.intersection(array("I", asked)) if sought else sought
            is_reached = any(not met.isdisjoint(changed[place]) for place in met if place in changed)
            if not is_reached and old.versions[path][0] == self.linked.versions[path][0]:
                self.linked.links[path] = (
                    asked,
                    [(moved[source], moved[target], kind, line) for source, target, kind, line in edges],
                    [(moved[caller], name, line) for caller, name, line in unresolved],
                )

    def _changes(self, old: Linked, interface: Callable[[str, str], Facts | None]) -> Iterator[Lookup]:
        for before, now in zip(old.vocabulary, self._linker.vocabulary, strict=True):
            yield from ((ANY, word) for word in now.symmetric_difference(before))
        for path, version in self.linked.versions.items():
            blob, extended = old.versions[path]
            if (blob, extended) == version:
                continue
            if (facts := interface(path, blob)) is None:
                yield ANY, ANY
                return
            offers = Offers(path, self._resolver.files[path].facts, version[1]).all
            yield from (lookup for lookup, _, _ in offers ^ Offers(path, facts, extended).all)

    def link(self, path: str, body: Facts) -> None:
        self.linked.links[path] = tuple(self._linker.link(self._resolver.files[path], body))

    def all_links(self) -> list[Links]:
        return [*map(Links._make, self.linked.links.values()), self._linker.further_links()]
