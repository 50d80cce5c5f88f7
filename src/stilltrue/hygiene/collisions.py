"""Files of one name, and the links that could mean several of them."""

from collections import defaultdict
from typing import NamedTuple

from stilltrue.hygiene.sheets import AmbiguousLink
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.paths import composed


class Collision(NamedTuple):
    name: str
    paths: list[str]
    links: list[AmbiguousLink]


def collisions(survey: VaultLinks) -> list[Collision]:
    """Those with the most ambiguous links first. Attachments and templates count only through such a link."""
    groups = survey.resolver.shared_names()
    name_of = {path: name for name, paths in groups.items() for path in paths}
    links = defaultdict(list)
    for sheet in survey.reported_sheets.values():
        for link in sheet.ambiguous:
            links[name_of[link[3]]].append(link)
    notes, found = set(survey.notes), []
    for name, namesakes in groups.items():
        paths = [path for path in namesakes if path != survey.own_note]
        if len(paths) > 1 and (name in links or len(notes.intersection(paths)) > 1):
            paths.sort(key=composed)
            found.append(Collision(composed(paths[0].rpartition("/")[2]), paths, links.get(name, [])))
    return sorted(found, key=lambda collision: (-len(collision.links), -len(collision.paths), collision.name))
