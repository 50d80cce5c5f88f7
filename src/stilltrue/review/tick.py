"""The tick: whether a note carries our report, whether someone answered it, and what that accepts.

Git merges line by line, so it could put a tick beside a report that its maker never saw. The line
`stale_report` prevents that. It names what is reported, and stands between `status` and `still_true`, the two
lines that answer. Git takes neighbouring lines from one side or reports a conflict, so an answer always keeps
the names that it was given to, and it accepts only those.
"""

from collections.abc import Iterable

from stilltrue.cache import digest
from stilltrue.review.callouts.callout import named_in_callout
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.vault.review_signs import APPLY_FIXES, CONTRADICTED, is_answered, is_ticked, report_words
from stilltrue.vault.stamps import Stamp
from stilltrue.verdicts.findings import WORST_FIRST

FIXES_WAIT = f"has `{APPLY_FIXES}` ticked. Run `stilltrue reconcile` to make its fixes, or untick it"


def is_flagged(note: Note) -> bool:
    """True when the note carries a report of ours. A `stale` without one was set by hand."""
    if note.word("stale_reason").lower() in (*WORST_FIRST, CONTRADICTED):
        return True
    if note.get("still_true") is not None and report_words(note):  # all that a resolved conflict has left
        return True
    return "seen" in note.text[: note.block.end].lower() and any(anchor.seen for anchor in read_anchors(note))


def is_reviewed(note: Note) -> bool:
    """True when someone answered our report: ticked the box, or set the status back."""
    return is_answered(note) and is_flagged(note)


def wants_fixes(note: Note) -> bool:
    """True when someone ticked `apply_fixes` on our report."""
    return is_ticked(note, APPLY_FIXES) and is_flagged(note) and note.status not in RETIRED_STATUSES


def seen_id(seen: Stamp) -> str:
    """A report's name for one change. The fingerprint is left out, as it depends on the grammar's version."""
    return digest(seen.check, seen.at, digits=8)


def shown(note: Note, ids: Iterable[str]) -> set[str]:
    """Those of `ids` that an answer on this note is about: the marks and the callout both name them."""
    asked, listed = set(ids), report_words(note)
    named = named_in_callout(note.text, asked) if asked else None
    if named is None:
        return asked.intersection(listed) if listed else asked  # the first release named nothing
    return named.intersection(listed)
