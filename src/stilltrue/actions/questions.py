"""Ask which folders should describe today's code, and carry out an answer."""

from collections.abc import Sequence

from stilltrue.actions.writes import locked
from stilltrue.changes.outcome import Outcome
from stilltrue.changes.plan import Plan, contents
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.audit import audit_notes
from stilltrue.prose.questions import FolderQuestion, folder_questions, plan_answer
from stilltrue.review.acceptance import flagged_notes
from stilltrue.review.judging import judge_notes
from stilltrue.review.planning import plan_notes
from stilltrue.workspace import Workspace


def open_questions(
    workspace: Workspace, paths: Sequence[str] | None = None, progress: Progress = no_progress
) -> list[FolderQuestion]:
    """List the questions that the doubts of these notes raise, or those of all notes."""
    vault = workspace.vault
    if not vault.config.prose:
        return []
    notes = None if paths is None else [*map(vault.note, paths)]
    audit = audit_notes(vault, workspace.repos, notes, progress=progress)
    return folder_questions(vault, (each.note for each in audit.notes if each.firm))


def answer_question(workspace: Workspace, question: FolderQuestion, is_living: bool) -> Outcome:
    """Keep the answer, and take out the marks that it ends. The commit is left to `commit_written`."""
    with locked(workspace) as writer:
        settings = plan_answer(workspace.vault, question, is_living)
        vault, repos = workspace.vault.after(contents([settings])), workspace.repos
        marked = [] if is_living else flagged_notes(vault, None)
        inside = [note for note in marked if note.path.startswith(f"{question.folder}/")]
        changes, _ = plan_notes(vault, repos, judge_notes(vault, repos, inside).notes)
        outcome = writer.apply(Plan("stilltrue: answer for a folder", (settings, *changes)), commit=False)
    workspace.reread_vault()
    return outcome
