"""Carry out what a reviewer decides."""

from collections.abc import Sequence

from stilltrue.actions.writes import Done, Mode, applying, locked
from stilltrue.changes.outcome import Outcome
from stilltrue.changes.plan import Plan, contents, edit_properties
from stilltrue.errors import StilltrueError
from stilltrue.review.acceptance import flagged_notes, plan_acceptance, plan_commits, unwatched_warnings
from stilltrue.review.judging import Judgement
from stilltrue.review.marks import JudgedNote, review_fingerprint
from stilltrue.review.retirement import without_marks
from stilltrue.review.tick import FIXES_WAIT, wants_fixes
from stilltrue.wording import listed
from stilltrue.workspace import Workspace


def accept_notes(
    workspace: Workspace,
    names: Sequence[str],
    project: str | None = None,
    worktree: bool = False,
    fingerprint: str | None = None,
    reason: str | None = None,
    mode: Mode = "commit",
    commits: Sequence[str] = (),
) -> Done[Judgement]:
    """A `reason` reaches git even where the note itself cannot be committed."""
    if reason is not None and not any(map(str.isalnum, reason)):
        raise StilltrueError("Nothing was accepted. Give a `reason`: why is the note still true?")
    reason = reason and reason.replace("\0", " ").strip()
    with applying(workspace, mode) as apply:
        vault = workspace.vault
        notes = (
            vault.find_notes(names) if names else flagged_notes(vault, project) if project or commits else []
        )
        # Someone has said that these are wrong, and accepting them would drop the corrections.
        waiting = [f"{note.path} {FIXES_WAIT}." for note in notes if wants_fixes(note)]
        if waiting and names:
            raise StilltrueError("Nothing was accepted:" + listed(waiting))
        notes = [note for note in notes if not wants_fixes(note)]
        if commits:
            plan, report = plan_commits(vault, workspace.repos, notes, commits, reason)
        else:
            plan, report = plan_acceptance(vault, workspace.repos, notes, worktree, fingerprint, reason)
        if reason and report.problems and not plan.changes:
            raise StilltrueError("Nothing was accepted:" + listed(f"{fault}." for fault in report.problems))
        outcome = apply(plan._replace(keeps_message=bool(reason)))
    outcome.warnings += waiting
    if mode != "dry run":
        outcome.warnings += [text for judged in report.notes for text in unwatched_warnings(judged)]
    return Done(plan, outcome, report)


def accept_shown(workspace: Workspace, shown: JudgedNote) -> Outcome:
    """Accept exactly what a person has just read, and leave the commit to `commit_written`."""
    if shown.is_held:
        raise StilltrueError("Not all of its report can be judged on this machine; the reason is above.")
    with locked(workspace) as writer:
        vault, fingerprint = workspace.vault, review_fingerprint([shown])
        note = vault.note(shown.note.path)
        plan = plan_acceptance(vault, workspace.repos, [note], fingerprint=fingerprint).plan
        if shown.earlier_status.lower() == "stale":  # a person made it so, and now a person says otherwise
            accepted = vault.after(contents(plan.changes)).note(note.path)
            change = edit_properties(accepted, {(accepted.key("status"),): "active"})
            plan = plan._replace(changes=(change._replace(old=note.data),))
        return writer.apply(plan, commit=False)


def deprecate_note(workspace: Workspace, path: str) -> Outcome:
    """Leaves the commit to `commit_written`."""
    with locked(workspace) as writer:
        note = workspace.vault.note(path)
        change = edit_properties(note, {(note.key("status"),): "deprecated"})
        return writer.apply(Plan(f"Deprecate {note.name}", (without_marks(change),)), commit=False)


def commit_written(workspace: Workspace, message: str) -> Outcome:
    with locked(workspace) as writer:
        writer.commit(message)
    return writer.outcome
