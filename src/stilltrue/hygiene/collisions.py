"""Files of one name, and the links that could mean several of them."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from stilltrue.hygiene.survey import Survey
from stilltrue.vault.vault import composed, folded

# The link, its source, its line and the file that it opens. Tens of thousands of records are slow to cache.
AmbiguousLink = tuple[str, str, int, str]


class Collision(NamedTuple):
    name: str
    paths: list[str]
    links: list[AmbiguousLink]


def collisions(survey: Survey) -> list[Collision]:
    """Those with the most ambiguous links first. Attachments and templates count only through such a link."""
    links = _ambiguous_links(survey)
    notes: dict[str, int] = defaultdict(int)
    for path in survey.notes:
        notes[_name(path)] += 1
    found = []
    for name in {*links, *(name for name, count in notes.items() if count > 1)}:
        paths = sorted(set(survey.resolver.namesakes(name)) - {survey.own_note}, key=composed)
        if len(paths) > 1:
            found.append(Collision(composed(paths[0].rpartition("/")[2]), paths, links.get(name, [])))
    return sorted(found, key=lambda collision: (-len(collision.links), -len(collision.paths), collision.name))


def _ambiguous_links(survey: Survey) -> dict[str, list[AmbiguousLink]]:
    @cache
    def is_ambiguous(target: str, base: str) -> bool:
        return len(survey.resolver.candidates(target, base)) > 1

    name_of = cache(_name)
    links = defaultdict(list)
    for source, line, target, _, opens in survey.edges:
        # Between two notes at the root, the bare name is the whole path, and means what it says.
        if not opens or source not in survey.reported or ("/" not in opens and "/" not in source):
            continue
        if is_ambiguous(target, source if target.startswith(".") else ""):
            links[name_of(opens)].append((target, source, line, opens))
    return links


def _name(path: str) -> str:
    return folded(path.rpartition("/")[2])
