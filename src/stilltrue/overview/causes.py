"""The commits of the code that make notes wait."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.overview.standing import Standing
from stilltrue.prose.doubts.doubt import Doubt
from stilltrue.verdicts import evidence
from stilltrue.verdicts.findings import Finding


class Cause(NamedTuple):
    repo: str
    commit: str
    date: str
    subject: str


def causes_of(standing: Standing, repos: Repos) -> Iterator[Cause]:
    for finding in standing.judged.failing if standing.judged else ():
        yield from causes_of_finding(finding, repos)
    yield from causes_of_doubts(standing.doubts)


def causes_of_finding(finding: Finding, repos: Repos) -> list[Cause]:
    if (repo := repos.get(finding.anchor.repo)) is None:
        return []
    return [Cause(repo.name, c.id, c.day, c.subject) for c in evidence.responsible_commits(finding, repo)]


def causes_of_doubts(doubts: list[Doubt]) -> list[Cause]:
    return [Cause(d.repo, d.commit, d.day or "", d.subject or "") for d in doubts if d.commit]


def count_causes(waiting: list[Standing], repos: Repos) -> list[tuple[Cause, int]]:
    """Each with the number of its notes. The greatest first, and then the latest."""
    notes = defaultdict(set)
    for standing in waiting:
        for cause in causes_of(standing, repos):
            notes[cause].add(standing.note.path)
    counts = ((cause, len(paths)) for cause, paths in notes.items())
    return sorted(counts, key=lambda row: (row[1], row[0].date, row[0]), reverse=True)
