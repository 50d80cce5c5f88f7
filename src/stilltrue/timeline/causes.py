"""The commits of the code that made a note stale."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.tracking.location import AmbiguousError
from stilltrue.errors import TextError
from stilltrue.git.past import Past
from stilltrue.git.process import GitError
from stilltrue.patterns import regex
from stilltrue.timeline.events import newly_reported
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import CALLOUT
from stilltrue.verdicts.compare import compare
from stilltrue.verdicts.evidence import MOST_COMMITS, responsible_commits

# In a callout, a line that names a place in a repo comes before the lines of its commits.
_PLACE = regex(r"^[> ]+In `([^`]+)`: |`([^\s`:]+):[^`:][^`]*`")
_COMMIT = regex(r"[> ]+[-*] \[?`([0-9a-f]{7,64})`\S* (\d{4}-\d\d-\d\d) ?(.*)")


class CausingCommit(NamedTuple):
    repo: str | None
    commit: str  # abbreviated where this machine lacks it
    date: str
    subject: str


def causes_of_flag(before: Note | None, after: Note, repos: Repos) -> list[CausingCommit]:
    """The commits behind a new flag, from the callout or, as with `evidence = "none"`, from the code."""
    known, given = _in_callout(before, repos) if before else [], _in_callout(after, repos)
    causes = [cause for cause in given if cause not in known] or given
    causes = causes or [cause for anchor in newly_reported(before, after) for cause in _found(anchor, repos)]
    return list(dict.fromkeys(causes))


def _in_callout(note: Note, repos: Repos) -> list[CausingCommit]:
    callout, causes, name = CALLOUT.search(note.body), [], None
    for line in callout[0].splitlines() if callout else ():
        if found := _COMMIT.fullmatch(line):
            repo = repos.get(name) if name else None
            snapshot = repo and repo.at(found[1])
            subject = re.sub(r"\\(.)", r"\1", found[3])
            causes.append(CausingCommit(name, snapshot.commit if snapshot else found[1], found[2], subject))
        elif place := _PLACE.search(line):
            name = place[1] or place[2]
    return causes


def _found(anchor: Anchor, repos: Repos) -> list[CausingCommit]:
    repo = repos.get(anchor.repo)
    if repo and anchor.seen and (seen := repo.at(anchor.seen.at)):
        past = Past(date.max, None, repo.location.shared.resolve(), seen.commit)
        then = Repo(repo.name, repo.location, repo.config, repo.sources, past)
        try:
            with suppress(TextError, GitError, AmbiguousError):
                commits = responsible_commits(compare(anchor, then, then.judged), then)[:MOST_COMMITS]
                return [CausingCommit(repo.name, commit.id, commit.day, commit.subject) for commit in commits]
        finally:
            then.close()
    return []
