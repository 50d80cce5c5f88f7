"""The whole run: read, judge, plan, write, commit."""

from collections import Counter
from collections.abc import Container, Mapping
from contextlib import ExitStack
from typing import NamedTuple

from stilltrue.actions.writes import Mode, locked
from stilltrue.authoring.templates import is_unfilled
from stilltrue.changes.outcome import Outcome
from stilltrue.changes.plan import Change, contents
from stilltrue.config import CONFIG_FILE
from stilltrue.hygiene.ahead import reading_ahead
from stilltrue.hygiene.note import plan_hygiene_note
from stilltrue.hygiene.shared import skipped_everywhere
from stilltrue.obsidian.connection import Backend, connect
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.dismissals import DISMISSALS_FOLDER
from stilltrue.review.base_upgrades import plan_bases
from stilltrue.review.fixing import FixedNote, fix_ticked_notes, with_fixes
from stilltrue.review.judging import Judgement, judge_notes
from stilltrue.review.line_files import plan_moves
from stilltrue.review.marks import JudgedNote
from stilltrue.review.planning import plan_notes
from stilltrue.review.queue import review_queue
from stilltrue.review.retirement import plan_release
from stilltrue.review.tick import is_flagged
from stilltrue.vault.documents import is_shown
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.findings import MOVED
from stilltrue.workspace import Workspace


class Reconciled(NamedTuple):
    report: Judgement
    changes: list[Change]  # those made, or in a dry run those planned
    outcome: Outcome
    backend: str  # who answered the questions about links and the queue
    fixed: Mapping[str, FixedNote] = {}  # by path, the notes in which `apply_fixes` was ticked


def reconcile_vault(
    workspace: Workspace,
    mode: Mode = "commit",
    settle: float = 0,
    hygiene: bool = True,
    backend: str = "auto",
    progress: Progress = no_progress,
    only: Container[str] | None = None,
) -> Reconciled:
    """Judge every note, write what has changed, and commit it. `only` names the notes that may be written."""
    answering = connect(workspace.root, backend if hygiene else "builtin")
    if mode == "dry run":
        report, changes, fixed = _plan_notes(workspace, progress, answering.warnings)
        vault = workspace.vault.after(contents(changes))
        changes += _plan_hygiene(vault, answering, []) if hygiene else []
        return Reconciled(report, changes, Outcome(warnings=answering.warnings), answering.name, fixed)
    with locked(workspace) as writer, ExitStack() as ahead:
        report, planned, fixed = _plan_notes(workspace, progress, answering.warnings)
        if only is not None:
            planned = [
                each for each in planned if each.path in only or each.path.startswith(DISMISSALS_FOLDER)
            ]
        ahead.enter_context(reading_ahead(planned if hygiene else [], workspace.vault.cache))
        changes = writer.write(planned, settle)
        try:
            ahead.close()
            if hygiene:
                # After the notes are on disk, where the app can see them.
                vault = workspace.vault.after(contents(changes))
                ours = writer.ledger.ready() if writer.ledger else []
                changes += writer.write(_plan_hygiene(vault, answering, ours), settle)
                if answering.client:
                    review_queue(vault, answering)  # finds a broken base
        finally:
            if mode == "commit":
                writer.commit(_message(report, writer.committable(changes), fixed))
        report.problems.extend(writer.outcome.problems)
        writer.outcome.warnings += answering.warnings
        return Reconciled(report, changes, writer.outcome, answering.name, fixed)


def _plan_notes(
    workspace: Workspace, progress: Progress, warnings: list[str]
) -> tuple[Judgement, list[Change], dict[str, FixedNote]]:
    vault, repos = workspace.vault, workspace.repos
    fixed, unfixable = fix_ticked_notes(vault, repos)
    corrected = vault.after({path: each.data for path, each in fixed.items()}) if fixed else vault
    report = judge_notes(corrected, repos, progress=progress)
    changes, problems = plan_notes(corrected, repos, report.notes, progress)
    changes = with_fixes(vault, fixed, changes, problems)
    warnings += [
        f"{path}: {each.warning}, so nothing was written there. Look at the note again."
        for path, each in fixed.items()
        if each.warning
    ]
    released, faults = plan_release(vault)
    agreed = skipped_everywhere(vault, [change.path for change in released])
    released = [change for change in released if change.path in agreed]
    report.problems.extend([*unfixable, *problems, *faults])
    if unfilled := [path for path, *_ in changes if is_shown(path) and is_unfilled(vault.note(path))]:
        remedy = f"Add its folder to `exclude` in {CONFIG_FILE}"
        warnings += [f"{path} looks like a template, so it is not written. {remedy}." for path in unfilled]
        changes = [change for change in changes if change.path not in unfilled]
    repos.close()  # makes room for the link survey
    return report, [*changes, *released, *plan_moves(vault, report.notes), *plan_bases(vault)], fixed


def _plan_hygiene(vault: Vault, backend: Backend, ours: list[str]) -> list[Change]:
    change = plan_hygiene_note(vault, backend, ours)
    return [change] if change else []


def event_of(judged: JudgedNote) -> str:
    """What a run that writes this note does to it."""
    flagged = is_flagged(judged.note)
    if judged.reason and judged.takes_marks and not judged.is_held:
        return "still stale" if flagged and not judged.reviewed else "stale"
    if flagged and not judged.is_held:
        return "accepted" if judged.reviewed else "cleared"
    if any(finding.verdict == MOVED for finding in judged.findings):
        return "repaired"
    return "verified" if judged.findings and all(found.holds for found in judged.findings) else "updated"


def _message(report: Judgement, changes: list[Change], fixed: Mapping[str, FixedNote]) -> str:
    paths = {change.path for change in changes}
    events = {judged.note.path: event_of(judged) for judged in report.notes if judged.note.path in paths}
    events |= {path: "fixed" for path in fixed if fixed[path].made and path in paths}
    summary = ", ".join(f"{count} {event}" for event, count in Counter(events.values()).most_common())
    details = [f"{event}: {path}" for path, event in events.items() if event != "verified"][:100]
    return "\n".join([f"stilltrue: {summary or 'update the reports'}", "", *details]).strip()
