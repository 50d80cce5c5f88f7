"""A note that is retired or excluded leaves the queue."""

from stilltrue.changes.plan import Change
from stilltrue.errors import Problem, StilltrueError, TextError
from stilltrue.review.callouts.callout import without_callout
from stilltrue.review.marks import clearing_edits
from stilltrue.review.status import splice_marks
from stilltrue.review.tick import is_flagged
from stilltrue.vault.note import Note, conflict_line, parse_note
from stilltrue.vault.vault import Vault


def unmarked(note: Note) -> str:
    """The note's text without our marks and callout."""
    return splice_marks(without_callout(note.text), clearing_edits(note))


def without_marks(change: Change) -> Change:
    """A change that gives a note a retired status, extended so that it need not wait for a run."""
    try:
        return change._replace(new=unmarked(parse_note(change.path, change.new)).encode())
    except TextError as error:
        raise StilltrueError(f"{error.at(change.path)}.") from error


def plan_release(vault: Vault) -> tuple[list[Change], list[Problem]]:
    """For notes that were marked before they were excluded, or moved among the templates."""
    changes, problems = [], []
    for path in sorted({*vault.note_paths} - {*vault.managed_paths}):
        data = (vault.is_skipped(path) and vault.real_path(path) == path and vault.content(path)) or b""
        note = parse_note(path, data) if b"stale_reason" in data or b"anchor_problem" in data else None
        if note and (is_flagged(note) or note.get("anchor_problem")) and not conflict_line(note.text):
            try:
                changes.append(Change(path, data, unmarked(note).encode()))
            except TextError as error:
                problems.append(error.at(path))
    return changes, problems
