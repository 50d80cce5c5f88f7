"""The figures of one screen, and the next thing to do."""

from collections import Counter, defaultdict
from datetime import date
from typing import Any, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import Problem
from stilltrue.hygiene.findings import HygieneFindings, hygiene_report
from stilltrue.hygiene.region import own_note
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.obsidian.connection import connect
from stilltrue.overview.advice import NextStep, next_step
from stilltrue.overview.last_run import Run, latest_run
from stilltrue.overview.standing import Standing, Standings, Tally
from stilltrue.review.causes import Cause
from stilltrue.review.queue import QueueEntry, review_queue
from stilltrue.vault.vault import Vault

BY_HAND = "by_hand"
_MOST_CAUSES = 10


class Wait(NamedTuple):
    path: str
    since: str
    days: int


class BrokenLink(NamedTuple):
    source: str
    link: str
    is_fragment: bool  # the file is there, and lacks the heading or block
    likely_target: str | None = None


class Status(NamedTuple):
    tally: Tally
    projects: dict[str, Tally]  # the worst first
    queue: list[QueueEntry]
    causes: list[tuple[Cause, int]]  # with the number of its notes, the greatest and then the latest first
    longest_wait: Wait | None
    broken_links: int
    last_run: Run | None
    next: NextStep | None  # the past has none
    problems: list[Problem]
    broken: list[BrokenLink]  # once for each note that holds the link

    @property
    def reasons(self) -> dict[str, int]:
        return dict(Counter(entry.reason or BY_HAND for entry in self.queue).most_common())

    def as_json(self) -> dict[str, Any]:
        return {
            **self.tally._asdict(),
            "reasons": self.reasons,
            "projects": [{"name": name, **tally._asdict()} for name, tally in self.projects.items()],
            "causes": [{**cause._asdict(), "notes": notes} for cause, notes in self.causes],
            "longest_wait": self.longest_wait and self.longest_wait._asdict(),
            "broken_links": self.broken_links,
            "last_run": self.last_run and self.last_run._asdict(),
            "next": self.next and self.next._asdict(),
            "problems": [problem._asdict() for problem in self.problems],
        }


def read_status(vault: Vault, repos: Repos, standings: Standings) -> Status:
    notes, backend = standings.notes, connect(vault.root, "builtin")
    queue = review_queue(vault, backend)
    links = hygiene_report(VaultLinks(vault, own_note(vault)), backend)
    broken, run = len(links.broken) + len(links.broken_fragments), latest_run(vault)
    causes = Counter(cause for each in notes for cause in each.causes(repos))
    return Status(
        Tally.of(notes),
        _by_project(notes),
        queue,
        sorted(causes.items(), key=lambda row: (row[1], row[0].date, row[0]), reverse=True)[:_MOST_CAUSES],
        _longest_wait(queue, vault.today),
        broken,
        run,
        None if vault.standpoint.past else next_step(standings, run, broken),
        standings.problems,
        _broken_links(links),
    )


def _broken_links(links: HygieneFindings) -> list[BrokenLink]:
    found = [BrokenLink(row.source, row.link, True) for row in links.broken_fragments]
    for row in links.broken:
        found += [BrokenLink(source, row.link, False, row.likely_target) for source in row.sources]
    return sorted(found, key=lambda each: (each.source, each.link))


def _by_project(notes: list[Standing]) -> dict[str, Tally]:
    members = defaultdict(list)
    for each in notes:
        members[each.project].append(each)
    tallies = [(name, Tally.of(found)) for name, found in members.items()]
    return dict(sorted(tallies, key=lambda row: (-row[1].stale - row[1].doubted, -row[1].living, row[0])))


def _longest_wait(queue: list[QueueEntry], today: date) -> Wait | None:
    oldest = min(((entry.since, entry.path) for entry in queue if entry.since), default=None)
    return oldest and Wait(oldest[1], oldest[0], max(0, (today - date.fromisoformat(oldest[0])).days))
