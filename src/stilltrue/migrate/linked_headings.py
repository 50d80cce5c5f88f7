"""Tags in headings to which links lead. To rename such a tag would break the links."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from stilltrue.migrate.relink import link_sources
from stilltrue.vault.body import headings
from stilltrue.vault.links.heading_names import bare, fragment_names, heading_names
from stilltrue.vault.links.outgoing import links_of
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.note import Note
from stilltrue.vault.tags import Tag
from stilltrue.vault.vault import Vault


class LinkedHeadings:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def held_tags(self, note: Note, renamed: dict[Tag, str]) -> Iterator[tuple[Tag, int, list[str]]]:
        """Each tag that must keep its name, with its line and the places of the links."""
        found = headings(note) if renamed else []
        by_line = {each.line + more: each.text for each in found for more in range(each.text.count("\n") + 1)}
        for tag in sorted(renamed, key=lambda tag: tag.start) if by_line else ():
            line = note.text.count("\n", 0, tag.start) + 1
            if line in by_line and bare(tag.name) != bare(renamed[tag]):
                names = heading_names([by_line[line]])
                if links := {place for name in names for place in self._links.get((note.path, name), ())}:
                    yield tag, line, sorted(links)

    @cached_property
    def _links(self) -> dict[tuple[str, str], list[str]]:
        """`file:line` of the links to each note and name of a heading."""
        resolver, places = Resolver(self._vault.files), defaultdict(list)
        for source in link_sources(self._vault):
            for link in links_of(self._vault, source):
                if link.fragment and (opened := resolver.resolve(link.target, source)):
                    for name in fragment_names(link.fragment):
                        places[self._vault.real_path(opened), name].append(f"{source}:{link.line}")
        return places
