"""The file that an unresolved link probably meant. No guess is better than a wild one."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from stilltrue.cache import digest
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.vault.documents import is_note
from stilltrue.vault.links.heading_names import bare
from stilltrue.vault.markdown.link_syntax import reported

_LEAST_SIMILARITY = 88
_MOST_COMPARED = 300
_DIGITS = regex(r"\d+")


def likely_targets(survey: VaultLinks, sources: dict[str, str]) -> dict[str, str | None]:
    """For each link, given with one of its sources. Most edits change no name, and so no guess."""
    names = [name for path in survey.notes for name in (f"\0{path}", *survey.sheets[path].other_names)]
    texts = (survey.vault.files, sorted(survey.reported), names, [*sources, *sources.values()])
    key = digest("suggestions", *("\0".join(items) + "\0" for items in texts))
    guess = _Suggester(survey).likely_target
    return survey.vault.cache.remember(key, lambda: {link: guess(link, sources[link]) for link in sources})


class _Suggester:
    def __init__(self, survey: VaultLinks) -> None:
        self.survey = survey

    def likely_target(self, link: str, source: str) -> str | None:
        """By its name in another folder or spelling, by a title or alias, or else by a slip of the keys."""
        name = bare(link.rpartition("/")[2])
        if not name:
            return None
        paths = self._by_name.get(name) or self._by_other_name.get(bare(link)) or self._near(name)
        return _nearest(paths, link, source) if 0 < len(paths) <= _MOST_COMPARED else None

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self.survey.vault.files:
            if path in self.survey.reported or not is_note(path):
                paths[bare(reported(path.rpartition("/")[2]))].append(path)
        return paths

    @cached_property
    def _by_other_name(self) -> dict[str, list[str]]:
        """Obsidian resolves neither an alias nor a base or an image that is named without its extension."""
        paths = defaultdict(list)
        for path in self.survey.notes:
            for name in {bare(name) for name in self.survey.sheets[path].other_names}:
                paths[name].append(path)
        for path in self.survey.vault.files:
            if not is_note(path):
                paths[bare(path.rpartition("/")[2].rpartition(".")[0])].append(path)
        return paths

    @cached_property
    def _by_end(self) -> dict[tuple[str, ...], list[str]]:
        names = defaultdict(list)
        for name in sorted(self._by_name):
            for end in _ends(name):
                names[end].append(name)
        return names

    def _near(self, name: str) -> list[str]:
        from rapidfuzz.fuzz import ratio

        groups = [self._by_end.get(end, []) for end in _ends(name)]
        names = {other for group in groups if len(group) <= _MOST_COMPARED for other in group}
        scores = {other: ratio(name, other, score_cutoff=_LEAST_SIMILARITY) for other in names}
        best = max(scores.values(), default=0)
        return [path for other in names if best and scores[other] == best for path in self._by_name[other]]


def _ends(name: str) -> Iterator[tuple[str, ...]]:
    """A slip leaves one end of a name alone. Other digits mean another day or number, so they must agree."""
    digits = _DIGITS.findall(name)
    yield "start", name[:4], *digits
    yield "end", name[-4:], *digits


def _nearest(paths: list[str], link: str, source: str) -> str | None:
    """The one that shares most folders with the link, and then with its source. None on a tie."""
    if len(paths) == 1:
        return paths[0]
    named, own = set(_folders(link)), _folders(source)

    def closeness(path: str) -> tuple[int, int]:
        folders = _folders(path)
        apart = (depth for depth, pair in enumerate(zip(own, folders, strict=False)) if pair[0] != pair[1])
        return len(named.intersection(folders)), next(apart, min(len(own), len(folders)))

    ranked = sorted(((closeness(path), path) for path in paths), reverse=True)
    return ranked[0][1] if ranked[0][0] > ranked[1][0] else None


def _folders(path: str) -> list[str]:
    return folded(path).split("/")[:-1]
