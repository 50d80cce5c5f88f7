"""Unresolved links, orphans and dead ends: from the files, from the app, and where the two differ."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.obsidian.replies import Unresolved
from stilltrue.paths import composed
from stilltrue.vault.markdown.link_syntax import normal, reported
from stilltrue.vault.review_signs import CALLOUT_SIGN

if TYPE_CHECKING:
    from stilltrue.obsidian.client import Client


class Answers(NamedTuple):
    """Sorted, with paths as they are spelled on disk. Templates and excluded notes are left out."""

    unresolved: list[Unresolved]
    orphans: list[str]
    deadends: list[str]


class Difference(NamedTuple):
    question: str  # unresolved, orphans, deadends or queue
    item: str
    only_in: str  # the name of the backend that lists it

    def __str__(self) -> str:
        return f"{self.question}: only {self.only_in} lists {self.item}"


def builtin_answers(survey: VaultLinks) -> Answers:
    sources: dict[str, list[str]] = defaultdict(list)
    for source, _, target in survey.broken:
        sources[reported(target)].append(source)
    sheets = survey.sheets
    linked = set(chain.from_iterable(sheet.opens for sheet in sheets.values()))
    return Answers(
        sorted(Unresolved(link, len(paths), tuple(_in_order(paths))) for link, paths in sources.items()),
        _in_order(path for path in survey.notes if path not in linked),
        _in_order(path for path in survey.notes if not sheets[path].opens and sheets[path].is_read),
    )


def app_answers(survey: VaultLinks, client: "Client", ours: Answers) -> Answers:
    """`ours` says when the app's index has caught up, and which notes our callout's links hide from it."""
    from stilltrue.obsidian.client import settled

    def notes(ask: Callable[[], list[str]], expected: list[str]) -> list[str]:
        marked = [path for path in expected if CALLOUT_SIGN in survey.vault.note(path).text]
        return settled(
            lambda: _in_order([*marked, *filter(None, map(known.get, map(normal, ask())))]), expected
        )

    known = {normal(path): path for path in survey.notes}
    return Answers(
        settled(lambda: _reported_links(survey, client.unresolved()), ours.unresolved),
        notes(client.orphans, ours.orphans),
        notes(client.deadends, ours.deadends),
    )


def link_differences(ours: Answers, theirs: Answers) -> list[Difference]:
    def described(links: list[Unresolved]) -> list[str]:
        return [f"{link} ({count}x in {', '.join(sources)})" for link, count, sources in links]

    return [
        *differences("unresolved", described(ours.unresolved), described(theirs.unresolved)),
        *differences("orphans", ours.orphans, theirs.orphans),
        *differences("deadends", ours.deadends, theirs.deadends),
    ]


def differences(question: str, builtin: Iterable[str], obsidian: Iterable[str]) -> list[Difference]:
    ours, theirs = set(builtin), set(obsidian)
    return [
        Difference(question, item, "builtin" if item in ours else "obsidian")
        for item in sorted(ours ^ theirs)
    ]


def _reported_links(survey: VaultLinks, rows: list[Unresolved]) -> list[Unresolved]:
    """The app gives one count for all sources, so the files must say how much of it is a template's."""
    known = {normal(path): path for path in survey.reported}
    left_out = Counter(
        (reported(target), normal(source))
        for source, sheet in survey.sheets.items()
        if source not in survey.reported
        for _, target in sheet.broken
    )
    links = []
    for link, count, sources in rows:
        link, paths = normal(link), [normal(path) for path in sources]
        if kept := _in_order(known[path] for path in paths if path in known):
            count -= sum(left_out[link, path] or 1 for path in paths if path not in known)
            links.append(Unresolved(link, max(count, len(kept)), tuple(kept)))
    return sorted(links)


def _in_order(paths: Iterable[str]) -> list[str]:
    return sorted(set(paths), key=composed)
