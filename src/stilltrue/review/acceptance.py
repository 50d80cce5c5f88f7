"""Accept notes on request, as a tick would on the next run."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from stilltrue.changes.plan import Plan
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.tracking.sighting import AmbiguousError
from stilltrue.errors import StilltrueError, TextError
from stilltrue.review.judging import Report, judge_notes
from stilltrue.review.marks import JudgedNote, review_fingerprint
from stilltrue.review.planning import plan_notes
from stilltrue.review.tick import is_flagged
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.vault.projects import Projects
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.compare import compare
from stilltrue.verdicts.findings import Finding, pending_stamp
from stilltrue.wording import counted, listed


class Accepted(NamedTuple):
    plan: Plan
    report: Report  # as the notes stand afterwards


def flagged_in_project(vault: Vault, project: str) -> list[Note]:
    notes = Projects(vault.managed_notes()).members(project)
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
    changes, problems = plan_notes(vault, repos, judged)
    problems += [problem for report in reports for problem in report.problems]
    subject = notes[0].title if len(notes) == 1 else counted(len(notes), "note")
    message = "\n\n".join(filter(None, (f"stilltrue: accept {subject}", reason)))
    revisions = sorted({repo for report in reports for repo in report.revisions}, key=lambda repo: repo.name)
    return Accepted(Plan(message, tuple(changes)), Report(judged, problems, revisions, vault.config.prose))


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
    """One for each anchor that this acceptance gave `watch: none`, as its code is missing."""
    return [
        f"{judged.note.path} no longer watches {written}, which is missing. "
        "If other code has taken its place, name that with `stilltrue anchor`."
        for written, finding in judged.pairs
        if finding.anchor.watch == "none" != written.watch
    ]
