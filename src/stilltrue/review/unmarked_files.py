"""Plan the changes for a file that takes no marks, such as the README of a code repo."""

from stilltrue.changes.plan import Change
from stilltrue.prose.dismissals import dismissals, dismissals_file, listed_dismissals
from stilltrue.review.callouts.callout import without_callout
from stilltrue.review.marks import JudgedNote, clearing_edits
from stilltrue.review.status import splice_marks
from stilltrue.review.tick import is_flagged
from stilltrue.vault.frontmatter.splice import REMOVE
from stilltrue.vault.review_signs import DISMISSED
from stilltrue.vault.vault import Vault


def plan_unmarked_file(judged: JudgedNote, vault: Vault) -> list[Change]:
    """Store its dismissals in a file of their own, and take out any marks that it has.

    The dismissals come first, so that a run which is cut short loses none.
    """
    note, changes = judged.note, []
    if judged.prose.dismissed != listed_dismissals(note, vault):
        path = dismissals_file(note)
        lines = "".join(f"{key}\n" for key in sorted(judged.prose.dismissed))
        changes.append(Change(path, vault.read(path), lines.encode()))
    if is_flagged(note) or dismissals(note):
        edits = clearing_edits(note) | ({(note.key(DISMISSED),): REMOVE} if dismissals(note) else {})
        changes.append(Change(note.path, note.data, splice_marks(without_callout(note.text), edits).encode()))
    return changes
