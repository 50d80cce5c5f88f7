"""Headings to which links lead. To change a word in one would break the links."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from stilltrue.vault.body import headings
from stilltrue.vault.links.heading_names import bare, fragment_names, heading_names
from stilltrue.vault.links.outgoing import link_sources, links_of
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import quoting_stretches
from stilltrue.vault.tags import Tag
from stilltrue.vault.vault import Vault


class LinkedHeadings:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._headings: dict[str, dict[int, str]] = {}

    def held_tags(self, note: Note, renamed: dict[Tag, str]) -> Iterator[tuple[Tag, int, list[str]]]:
        """Each tag that must keep its name, with its line and the places of the links."""
        for tag in sorted(renamed, key=lambda tag: tag.start):
            line = note.text.count("\n", 0, tag.start) + 1
            if bare(tag.name) != bare(renamed[tag]) and (links := self.links_to(note, line)):
                yield tag, line, links

    def links_to(self, note: Note, line: int) -> list[str]:
        """The places of the links to the heading on this line, if it is one."""
        if note.path not in self._headings:
            self._headings[note.path] = {
                each.line + more: each.text
                for each in headings(note)
                for more in range(each.text.count("\n") + 1)
            }
        text = self._headings[note.path].get(line)
        names = heading_names([text]) if text else ()
        return sorted({place for name in names for place in self._links.get((note.path, name), ())})

    def links_to_block(self, note: Note, block_id: str) -> list[str]:
        return self._links.get((note.path, bare(block_id)), [])

    @cached_property
    def _links(self) -> dict[tuple[str, str], list[str]]:
        """`file:line` of the links to each note and name of a heading. Our callout's go with its doubt."""
        resolver, places = Resolver(self._vault.files), defaultdict(list)
        for source in link_sources(self._vault):
            for link in links_of(self._vault, source):
                opened = link.fragment and resolver.resolve(link.target, source)
                if opened and not (opened == source and self._is_in_callout(source, link.start)):
                    for name in fragment_names(link.fragment):
                        places[self._vault.real_path(opened), name].append(f"{source}:{link.line}")
        return places

    def _is_in_callout(self, path: str, offset: int) -> bool:
        return any(start <= offset < end for start, end in quoting_stretches(self._vault.note(path).text))
