"""A note that is retired leaves the queue at once, without waiting for a run."""

from datetime import date

from stilltrue.changes.plan import Change, edit_properties
from stilltrue.review.callout import without_callout
from stilltrue.review.marks import JudgedNote, property_edits
from stilltrue.vault.note import parse_note


def without_marks(change: Change) -> Change:
    """A change that gives a note a retired status, extended to take our marks and callout out."""
    note = parse_note(change.path, change.new)
    unmarked = edit_properties(note, property_edits(JudgedNote(note, [], [], False), date.min, 1))
    return change._replace(new=without_callout(unmarked.new.decode()).encode())
