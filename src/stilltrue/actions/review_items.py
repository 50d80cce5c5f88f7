"""Carry out what a reviewer decides about single sentences. The commit is left to `commit_written`."""

from collections.abc import Collection, Mapping, Sequence

from stilltrue.actions.writes import locked
from stilltrue.changes.outcome import Outcome
from stilltrue.changes.plan import Change, Plan, contents
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import StilltrueError
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.edited_notes import EditedNotes
from stilltrue.prose.fixes import apply_fixes
from stilltrue.review.acceptance import unwatched_warnings
from stilltrue.review.items import ReviewItem, Subject, accepted_doubts, is_accepted, review_items
from stilltrue.review.judging import judge_notes
from stilltrue.review.marks import JudgedNote
from stilltrue.review.planning import plan_notes
from stilltrue.vault.vault import Vault
from stilltrue.wording import listed
from stilltrue.workspace import Workspace


def list_items(
    workspace: Workspace, edited: EditedNotes, paths: Sequence[str], progress: Progress = no_progress
) -> dict[str, list[ReviewItem]]:
    """List what there is to decide in each of these notes. One that cannot be read is left out."""
    vault, repos = workspace.vault, workspace.repos
    report = judge_notes(vault, repos, [*map(vault.note, paths)], progress=progress, edited=edited)
    return {judged.note.path: review_items(judged, repos) for judged in report.notes}


def judged_note(workspace: Workspace, edited: EditedNotes, path: str) -> JudgedNote:
    """Judge one note as it is on the disk now. The others are read again only for a write."""
    workspace.vault = workspace.vault.rereading([path])
    return _judged(workspace.vault, workspace.repos, edited, [path])[0]


def settle_items(
    workspace: Workspace,
    edited: EditedNotes,
    true: Mapping[str, Collection[Subject]],
    fixed: Sequence[ReviewItem] = (),
) -> Outcome:
    """Make the fixes that were shown, accept what was called true, and bring the marks up to date.

    `true` has an entry for each note to write. All of them are written, or none.
    """
    with locked(workspace) as writer:
        vault, repos = workspace.vault, workspace.repos
        edits = _with_fixes(vault, repos, edited, fixed)
        later = vault.after(contents(edits)) if edits else vault
        notes = [
            _accepting(each, true[each.note.path], later, repos)
            for each in _judged(later, repos, edited, true)
        ]
        marks, problems = plan_notes(later, repos, notes)
        if problems:
            raise StilltrueError("Not done:" + listed(f"{problem}." for problem in problems))
        new = {change.path: change.new for change in (*edits, *marks)}
        changes = tuple(Change(path, vault.note(path).data, data) for path, data in new.items())
        outcome = writer.apply(Plan("stilltrue: review", changes), commit=False)
    outcome.warnings += [text for judged in notes for text in unwatched_warnings(judged)]
    return outcome


def _judged(vault: Vault, repos: Repos, edited: EditedNotes, paths: Collection[str]) -> list[JudgedNote]:
    report = judge_notes(vault, repos, [*map(vault.note, paths)], edited=edited)
    if unread := set(paths) - {judged.note.path for judged in report.notes}:
        raise StilltrueError(f"{next(each for each in report.problems if each.path in unread)}.")
    return report.notes


def _with_fixes(vault: Vault, repos: Repos, edited: EditedNotes, shown: Sequence[ReviewItem]) -> list[Change]:
    """Find each shown fix again in the note as it is now, and make it there."""
    changes = []
    for judged in _judged(vault, repos, edited, {item.note.path: None for item in shown}):
        note, items, fixes = judged.note, review_items(judged, repos), []
        for wanted in (item for item in shown if item.note.path == note.path):
            if (same := next(filter(wanted.has_same_fix, items), None)) is None:
                raise StilltrueError(f"{note.path} has been edited since it was shown, so nothing was fixed.")
            fixes += same.fixes
        changes.append(Change(note.path, note.data, apply_fixes(note.text, fixes)[0].encode()))
    return changes


def _accepting(judged: JudgedNote, true: Collection[Subject], vault: Vault, repos: Repos) -> JudgedNote:
    findings = judged.findings
    if any(is_accepted(finding, true) for finding in findings):
        [current] = judge_notes(vault, repos, [judged.note], accept="current", prose=False).notes
        pairs = zip(findings, current.findings, strict=True)
        findings = [accepted if is_accepted(finding, true) else finding for finding, accepted in pairs]
    return judged._replace(findings=findings, prose=judged.prose.dismissing(accepted_doubts(judged, true)))
