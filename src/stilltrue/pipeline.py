"""The whole run: read, judge, plan, write, commit."""

from collections import Counter
from typing import NamedTuple

from stilltrue.changes.plan import Change
from stilltrue.changes.writer import Outcome, writing
from stilltrue.reconcile.findings import MOVED
from stilltrue.reconcile.judge import Progress, Report, judge_notes, no_progress
from stilltrue.reconcile.marks import JudgedNote, is_flagged
from stilltrue.reconcile.planning import plan_notes
from stilltrue.reconcile.queue_base import plan_queue_base
from stilltrue.workspace import Workspace


class Run(NamedTuple):
    report: Report
    changes: list[Change]  # those made, or in a dry run those planned
    outcome: Outcome


def reconcile_vault(
    workspace: Workspace,
    dry_run: bool = False,
    commit: bool = True,
    settle: float = 0,
    progress: Progress = no_progress,
) -> Run:
    if dry_run:
        return Run(*_plan(workspace, progress), Outcome())
    with writing(workspace.root) as writer:
        workspace.reread_vault()
        report, planned = _plan(workspace, progress)
        changes = writer.write(planned, settle)
        report.problems.extend(writer.outcome.problems)
        if commit:
            writer.commit(_message(report, changes))
        return Run(report, changes, writer.outcome)


def _plan(workspace: Workspace, progress: Progress) -> tuple[Report, list[Change]]:
    vault, repos = workspace.vault, workspace.repos
    report = judge_notes(vault, repos, progress=progress)
    changes, problems = plan_notes(progress(report.notes, "Gathering evidence"), repos, vault.config)
    report.problems.extend(problems)
    queue = plan_queue_base(vault)
    return report, [*changes, *([queue] if queue else [])]


def event_of(judged: JudgedNote) -> str:
    """What a run that writes this note does to it."""
    flagged = is_flagged(judged.note)
    if judged.failing and not judged.is_held:
        return "still stale" if flagged and not judged.reviewed else "stale"
    if flagged and not judged.is_held:
        return "accepted" if judged.reviewed else "cleared"
    if any(finding.verdict == MOVED for finding in judged.findings):
        return "repaired"
    return "verified" if judged.findings and all(found.holds for found in judged.findings) else "updated"


def _message(report: Report, changes: list[Change]) -> str:
    paths = {change.path for change in changes}
    events = {judged.note.path: event_of(judged) for judged in report.notes if judged.note.path in paths}
    summary = ", ".join(f"{count} {event}" for event, count in Counter(events.values()).most_common())
    details = [f"{event}: {path}" for path, event in events.items() if event != "verified"][:100]
    return "\n".join([f"stilltrue: {summary or 'reconcile'}", "", *details]).strip()
