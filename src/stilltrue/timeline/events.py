"""What happened to a note between two of its editions. One small function a kind of event."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from stilltrue.changes.line_diff import hunks
from stilltrue.paths import composed
from stilltrue.prose.dismissals import dismissals, id_of
from stilltrue.review.callouts.callout import without_callout
from stilltrue.review.tick import is_flagged, is_reviewed
from stilltrue.vault.anchors import Anchor, read_anchors
from stilltrue.vault.frontmatter.block import find_block
from stilltrue.vault.links.relations import relations
from stilltrue.vault.note import RETIRED_STATUSES, Note, plain_key
from stilltrue.wording import counted, some

_MOST_NAMED = 3
# Bookkeeping, and what has an event of its own.
_UNTOLD = (
    "stale_",
    "still_true",
    "apply_fixes",
    "verified",
    "updated",
    "code_refs",
    "anchor_problem",
    "dismissed",
    "status",
    "supersede",
)


class NoteEvent(NamedTuple):
    kind: str
    detail: str = ""


def events_between(before: Note | None, after: Note | None) -> list[NoteEvent]:
    """What turned one edition into the next. None stands for a note that does not exist."""
    if after is None:
        return [NoteEvent("deleted")]
    if before is None:
        return [NoteEvent("written", after.path), *_flagged(None, after)]
    if after.problem:
        return [*_renamed(before, after), NoteEvent("damaged", after.problem.message)]
    kinds = (_renamed, _revised, _anchored, _answered, _flagged, _status)
    return [event for kind in kinds for event in kind(before, after)]


def newly_reported(before: Note | None, after: Note) -> list[Anchor]:
    """The anchors with a change that the note did not report before."""
    known = {
        anchor.seen.at + anchor.seen.fingerprint
        for anchor in (read_anchors(before) if before else ())
        if anchor.seen
    }
    return [
        new for new in read_anchors(after) if new.seen and new.seen.at + new.seen.fingerprint not in known
    ]


def _renamed(before: Note, after: Note) -> Iterator[NoteEvent]:
    if composed(before.path) != composed(after.path):
        yield NoteEvent("renamed", f"{before.path} -> {after.path}")


def _revised(before: Note, after: Note) -> Iterator[NoteEvent]:
    signs = [line[:1] for line in hunks(_lines(before), _lines(after))]
    parts = [f"+{signs.count('+')} -{signs.count('-')} lines"] if signs else []
    old, new = _own_properties(before), _own_properties(after)
    parts += sorted(key for key in {*old, *new} if old.get(key) != new.get(key))
    if parts:
        yield NoteEvent("revised", ", ".join(parts))


def _lines(note: Note) -> list[str]:
    text = without_callout(note.text)
    return text[find_block(text).body_start :].lstrip("\ufeff").strip().splitlines()


def _own_properties(note: Note) -> dict[str, Any]:
    properties = ((plain_key(key), value) for key, value in note.properties.items())
    return {key: value for key, value in properties if not key.startswith(_UNTOLD)}


def _anchored(before: Note, after: Note) -> Iterator[NoteEvent]:
    old, new = ({str(anchor) for anchor in read_anchors(note)} for note in (before, after))
    if new - old and old - new:
        yield NoteEvent("reanchored", f"{_named(old - new)} -> {_named(new - old)}")
    elif old != new:
        yield NoteEvent("anchored" if new - old else "unanchored", _named(old ^ new))


def _answered(before: Note, after: Note) -> Iterator[NoteEvent]:
    if after.status in RETIRED_STATUSES:
        return
    accepted = _accepted(before, after)
    dismissed = dismissals(after) - dismissals(before)
    # A dismissal of release 0.3 that only gained its state is no new answer.
    dismissed = {key for key in dismissed if id_of(key) not in dismissals(before)}
    if accepted or dismissed:
        yield NoteEvent("accepted", _named(accepted) or counted(len(dismissed), "doubt"))
    elif is_flagged(before) and not is_flagged(after):
        yield NoteEvent("accepted") if is_reviewed(before) else NoteEvent("cleared", "its cause went away")
    elif is_reviewed(after) and not is_reviewed(before):
        yield NoteEvent("ticked")


def _accepted(before: Note, after: Note) -> list[Anchor]:
    """The anchors that are now pinned to other code, or no longer watch what was reported."""
    olds, news = read_anchors(before), read_anchors(after)
    by_name, accepted = {str(anchor): anchor for anchor in news}, []
    for place, old in enumerate(olds):
        # An accepted rename changes the anchor's name, and not its place.
        new = by_name.get(str(old)) or (news[place] if old.seen and len(news) == len(olds) else None)
        if new is None:
            continue
        has_stopped = old.is_watching and not new.is_watching
        is_repinned = new.pin and new.pin[:3] != (old.pin or ())[:3]
        vouches_for_more = old.pin and new.pin and _vouched(new) - _vouched(old)
        if (old.seen and (has_stopped or is_repinned)) or vouches_for_more:
            accepted.append(new)
    return accepted


def _vouched(anchor: Anchor) -> set[str]:
    return {stamp.fingerprint for stamp in (anchor.pin, anchor.pending) if stamp}


def _flagged(before: Note | None, after: Note) -> Iterator[NoteEvent]:
    if not is_flagged(after):
        return
    anchors, quote = newly_reported(before, after), after.word("stale_quote")
    if not before or not is_flagged(before) or anchors or quote not in ("", before.word("stale_quote")):
        yield NoteEvent(
            "flagged", ": ".join(filter(None, (after.word("stale_reason"), _named(anchors) or quote)))
        )


def _status(before: Note, after: Note) -> Iterator[NoteEvent]:
    successors, predecessors = (_gained(before, after, kind) for kind in ("superseded_by", "supersedes"))
    if predecessors:
        yield NoteEvent("supersedes", _named(predecessors))
    is_ours = (is_flagged(before) or is_flagged(after)) and after.status not in RETIRED_STATUSES
    if successors or after.status == "superseded" != before.status:
        yield NoteEvent("superseded", f"by {_named(successors)}" if successors else "")
    elif before.status != after.status and not is_ours:
        yield NoteEvent("status", f"{before.status} -> {after.status}")


def _gained(before: Note, after: Note, kind: str) -> list[str]:
    """The new targets of this kind of relation. A link that a rename has only respelled is not new."""
    old, new = (
        [told.target for told in relations(note) if told.type.lower() == kind] for note in (before, after)
    )
    return [target for target in new if target not in old] if len(new) > len(old) else []


def _named(things: Iterable[object]) -> str:
    return some(sorted(map(str, things)), _MOST_NAMED)
