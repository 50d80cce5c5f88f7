"""Accept notes on request, as a tick would on the next run."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from stilltrue.changes.plan import Plan, title_for_commit
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.tracking.location import AmbiguousError
from stilltrue.errors import StilltrueError, TextError
from stilltrue.review.causes import Cause, accepting, notes_by_cause
from stilltrue.review.judging import Judgement, judge_notes
from stilltrue.review.marks import JudgedNote, review_fingerprint
from stilltrue.review.planning import plan_notes
from stilltrue.review.tick import is_flagged
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.vault.projects import Projects
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.compare import compare
from stilltrue.verdicts.findings import Finding, pending_stamp
from stilltrue.verdicts.judge import Judge
from stilltrue.wording import counted, listed, some


class Accepted(NamedTuple):
    plan: Plan
    report: Judgement  # as the notes stand afterwards


def flagged_notes(vault: Vault, project: str | None) -> list[Note]:
    notes = Projects(vault.managed_notes()).members(project) if project else vault.managed_notes()
    return [note for note in notes if is_flagged(note) and note.status not in RETIRED_STATUSES]


def plan_acceptance(
    vault: Vault,
    repos: Repos,
    notes: Sequence[Note],
    worktree: bool = False,
    fingerprint: str | None = None,
    reason: str | None = None,
) -> Accepted:
    """Accept what each note's callout reports, or the present code if it has none or `fingerprint` names it.

    With `worktree`, code that differs in the working tree is recorded as pending.
    """
    if unreadable := [note.problem for note in notes if note.problem]:
        raise StilltrueError("Nothing was accepted:" + listed(f"{problem}." for problem in unreadable))
    if fingerprint is not None:
        _require_shown(vault, repos, notes, worktree, fingerprint)
    named_on_branch = fingerprint is not None and not worktree
    reported = [note for note in notes if is_flagged(note) and not named_on_branch]
    current = [note for note in notes if named_on_branch or not is_flagged(note)]
    reports = (
        judge_notes(vault, repos, reported, accept="reported"),
        # A fingerprint of the working tree vouches for nothing on the branch.
        judge_notes(vault, repos, current, accept="reported" if fingerprint and worktree else "current"),
    )
    judged = [note for report in reports for note in report.notes]
    if worktree:
        judged = [
            note._replace(findings=[_with_pending(found, repos, vault.today) for found in note.findings])
            for note in judged
        ]
    subject = title_for_commit(vault, notes[0]) if len(notes) == 1 else counted(len(notes), "note")
    return _planned(vault, repos, judged, reports, subject, reason)


def plan_commits(
    vault: Vault, repos: Repos, notes: Sequence[Note], names: Sequence[str], reason: str | None = None
) -> Accepted:
    """Accept what these commits did to the notes. What other commits did still stands."""
    report = judge_notes(vault, repos, notes)
    causes = notes_by_cause(report.notes, repos)
    merged = [doubt for each in report.notes for doubt in each.prose.doubts if doubt.merge]
    merges = [Cause(each.repo, each.merge or "", each.day or "", each.subject or "") for each in merged]
    named = {_commit_named(name, [*causes, *merges]) for name in names}
    commits = named | {doubt.commit for doubt in merged if doubt.commit and doubt.merge in named}
    paths = {each.note.path for cause in causes if cause.commit in commits for each in causes[cause]}
    judge = Judge(vault, repos, notes, worktree=False)
    judged = [accepting(each, commits, judge) for each in report.notes if each.note.path in paths]
    subject = f"{some(sorted(commit[:7] for commit in named))} for {counted(len(judged), 'note')}"
    report = report._replace(problems=[problem for problem in report.problems if problem.path in paths])
    return _planned(vault, repos, judged, [report], subject, reason)


def _commit_named(name: str, causes: Collection[Cause]) -> str:
    start = name.strip().lower()
    if not re.fullmatch("[0-9a-f]{4,64}", start):
        raise StilltrueError(
            f"`{name}` is no commit's hash. Give one that `stilltrue queue --by commit` shows."
        )
    fitting = {cause.commit: cause for cause in causes if cause.commit.startswith(start)}
    if len(fitting) > 1:
        raise StilltrueError(
            f"Several commits start with {name}. Give more of it:" + listed(map(str, fitting.values()))
        )
    if not fitting:
        raise StilltrueError(
            f"Nothing was accepted, as no note waits because of {name}. See `stilltrue queue --by commit`."
        )
    return min(fitting)


def _planned(
    vault: Vault,
    repos: Repos,
    judged: list[JudgedNote],
    reports: Sequence[Judgement],
    subject: str,
    reason: str | None,
) -> Accepted:
    changes, problems = plan_notes(vault, repos, judged)
    problems += [problem for report in reports for problem in report.problems]
    message = "\n\n".join(filter(None, (f"stilltrue: accept {subject}", reason)))
    revisions = sorted({repo for report in reports for repo in report.revisions}, key=lambda repo: repo.name)
    return Accepted(Plan(message, tuple(changes)), Judgement(judged, problems, revisions, vault.config.prose))


def _require_shown(
    vault: Vault, repos: Repos, notes: Sequence[Note], worktree: bool, fingerprint: str
) -> None:
    if review_fingerprint(judge_notes(vault, repos, notes, worktree).notes) != fingerprint.strip().lower():
        raise StilltrueError(
            f"The fingerprint {fingerprint} is not that of the code as it is now, so nothing was accepted. "
            "Read the diff again, and give the fingerprint that it shows."
        )


def _with_pending(finding: Finding, repos: Repos, today: date) -> Finding:
    anchor, repo = finding.anchor, repos.get(finding.anchor.repo)
    if (
        repo
        and repo.worktree
        and anchor.watch != "none"
        and not anchor.fault
        and (anchor.pin or anchor.pending)
    ):
        with suppress(TextError, AmbiguousError):
            local = compare(anchor, repo, repo.worktree)
            if (
                local.fails
                and (local.now or anchor.pin)
                and not (anchor.pending and local.is_described_by(anchor.pending))
            ):
                return finding._replace(
                    anchor=anchor._replace(pending=pending_stamp(anchor, local.now, today))
                )
    return finding


def unwatched_warnings(judged: JudgedNote) -> list[str]:
    """Return a warning for each anchor whose missing code has just been accepted."""
    return [
        f"{judged.note.path} has nothing to watch at {written} until that code comes back. "
        "If other code has taken its place, name that with `stilltrue anchor`."
        for written, finding in judged.pairs
        if finding.anchor.missing and not written.missing
    ]
