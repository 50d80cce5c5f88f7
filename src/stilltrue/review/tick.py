"""The tick: whether a note carries our report, whether someone answered it, and what that accepts."""

from stilltrue.vault.anchors import Anchor, read_anchors
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import is_answered
from stilltrue.vault.stamps import Stamp
from stilltrue.verdicts.findings import WORST_FIRST
from stilltrue.verdicts.note_history import NoteHistory

_SYNC_DELAY_SECONDS = 3600


def is_flagged(note: Note) -> bool:
    """True when the note carries a report of ours. A `stale` without one was set by hand."""
    if note.word("stale_reason").lower() in WORST_FIRST:
        return True
    return "seen" in note.text[: note.block.end].lower() and any(anchor.seen for anchor in read_anchors(note))


def is_reviewed(note: Note) -> bool:
    """True when someone answered our report: ticked the box, or set the status back."""
    return is_answered(note) and is_flagged(note)


def reported(history: NoteHistory, note: Note, anchor: Anchor) -> Stamp | None:
    """The `seen` that the reviewer had in front of them.

    Git merges a tick from one machine with a newer report from another, line by line.
    """

    def inherits_tick(child: Note, parent_blob: str | None) -> bool:
        parent = history.read(note, parent_blob)
        if parent is None or not is_reviewed(parent):
            return False
        return _stamps_in(parent, anchor) == _stamps_in(child, anchor)

    if note.path in history.uncommitted and not inherits_tick(note, history.committed.get(note.path)):
        return anchor.seen
    versions = list(history.earlier(note))
    ticks = (
        index
        for index, (version, earlier) in enumerate(versions)
        if is_reviewed(earlier) and not inherits_tick(earlier, version.parent_blob)
    )
    if (tick := next(ticks, None)) is None:
        return anchor.seen
    ticked, shown = versions[tick]
    if ticked.rebased:
        for version, earlier in versions[tick + 1 :]:
            if not is_flagged(earlier):
                break
            shown = earlier
            if version.authored < ticked.authored - _SYNC_DELAY_SECONDS:
                break
    return next((other.seen for other in read_anchors(shown) if other.check == anchor.check), anchor.seen)


def _stamps_in(note: Note, anchor: Anchor) -> list[tuple[Stamp | None, Stamp | None]]:
    return [(other.pin, other.seen) for other in read_anchors(note) if other.check == anchor.check]
