"""The commits of the code that make notes wait."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.overview.standing import Standing
from stilltrue.verdicts import evidence


class Cause(NamedTuple):
    repo: str
    commit: str
    date: str
    subject: str


def causes_of(standing: Standing, repos: Repos) -> Iterator[Cause]:
    for finding in standing.judged.failing if standing.judged else ():
        if repo := repos.get(finding.anchor.repo):
            commits = evidence.responsible_commits(finding, repo)
            yield from (Cause(repo.name, commit.id, commit.day, commit.subject) for commit in commits)
    for doubt in standing.doubts:
        if doubt.commit:
            yield Cause(doubt.repo, doubt.commit, doubt.day or "", doubt.subject or "")


def count_causes(waiting: list[Standing], repos: Repos) -> list[tuple[Cause, int]]:
    """Each with the number of its notes. The greatest first, and then the latest."""
    notes = defaultdict(set)
    for standing in waiting:
        for cause in causes_of(standing, repos):
            notes[cause].add(standing.note.path)
    counts = ((cause, len(paths)) for cause, paths in notes.items())
    return sorted(counts, key=lambda row: (row[1], row[0].date, row[0]), reverse=True)
