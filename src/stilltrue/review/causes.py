"""The commits of the code that make notes wait, so that a person can decide once for each."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.tracking.location import AmbiguousError
from stilltrue.errors import TextError
from stilltrue.review.marks import JudgedNote
from stilltrue.vault.note import Note
from stilltrue.verdicts.compare import compare
from stilltrue.verdicts.evidence import responsible_commits
from stilltrue.verdicts.findings import Finding
from stilltrue.verdicts.judge import Judge

if TYPE_CHECKING:
    from stilltrue.prose.doubt import Doubt


class Cause(NamedTuple):
    repo: str
    commit: str
    date: str
    subject: str

    def __str__(self) -> str:
        return f"{self.repo} {self.commit[:7]} {self.date} {self.subject}"


def causes_of(failing: Iterable[Finding], doubts: Iterable["Doubt"], repos: Repos) -> Iterator[Cause]:
    for finding in failing:
        if repo := repos.get(finding.anchor.repo):
            commits = responsible_commits(finding, repo, None)
            yield from (Cause(repo.name, commit.id, commit.day, commit.subject) for commit in commits)
    yield from (Cause(d.repo, d.commit, d.day or "", d.subject or "") for d in doubts if d.commit)


def notes_by_cause(notes: Iterable[JudgedNote], repos: Repos) -> dict[Cause, list[JudgedNote]]:
    """In the order of the notes. One with several causes is under each."""
    groups = defaultdict(list)
    for judged in notes:
        for cause in dict.fromkeys(causes_of(judged.failing, judged.prose.doubts, repos)):
            groups[cause].append(judged)
    return groups


def accepting(judged: JudgedNote, commits: Collection[str], judge: Judge) -> JudgedNote:
    """The note once what these commits did is accepted, and nothing else."""
    findings = [_moved_on(judged.note, found, commits, judge) for found in judged.findings]
    caused = [doubt for doubt in judged.prose.doubts if doubt.commit in commits]
    return judged._replace(findings=findings, prose=judged.prose.dismissing(caused))


def _moved_on(note: Note, found: Finding, commits: Collection[str], judge: Judge) -> Finding:
    """A pin vouches for all before it, so it stops at the first change that is not accepted."""
    repo, seen = judge.repos.get(found.anchor.repo), found.anchor.seen
    changes = responsible_commits(found, repo, None)[::-1] if repo and found.fails else []
    taken = list(takewhile(lambda commit: commit.id in commits, changes))
    with suppress(TextError, AmbiguousError):
        before = repo and taken and taken[0].parents and repo.at(taken[0].parents[0])
        if repo and seen and before and compare(found.anchor, repo, before).holds:
            reported = seen if taken == changes else seen._replace(at=taken[-1].id[:12])
            return judge.anchor(note, found.anchor, reported, False)
    return found
