"""Merge two machines' versions of a note: the person's text as git would, and our lines by what they mean.

The report is one unit, taken whole from one side, so a tick stays with what it was made on. Which side that
is matters little, as the next run judges the code again.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from stilltrue.errors import TextError
from stilltrue.git.merge_file import merge_texts
from stilltrue.prose.dismissals import dismissals
from stilltrue.review.callouts.callout import callout_key, with_callout_of
from stilltrue.review.marks import mark_edits
from stilltrue.review.offered_fixes import shown_fixes
from stilltrue.review.retirement import unmarked
from stilltrue.review.status import holds_our_status, splice_marks, stale_status, without_empty_block
from stilltrue.review.stored_doubts import dismissed_value, reported_origins
from stilltrue.review.tick import is_flagged, is_reviewed, wants_fixes
from stilltrue.vault.anchors import Anchor, anchor_edits, read_anchors
from stilltrue.vault.frontmatter.block import find_block, line_end_of
from stilltrue.vault.frontmatter.splice import REMOVE
from stilltrue.vault.note import RETIRED_STATUSES, Note, parse_note
from stilltrue.vault.review_signs import APPLY_FIXES, DISMISSED, MARKS, fix_words, report_words

T = TypeVar("T")
_Place = tuple[str, int]  # an anchor's check, and how many before it have the same


class _Side(NamedTuple):
    note: Note
    anchors: dict[_Place, Anchor]

    @property
    def report(self) -> object:
        marks = [self.note.get(name) for name in MARKS] if is_flagged(self.note) else None
        seen = {place: anchor.seen for place, anchor in self.anchors.items() if anchor.seen}
        return marks, seen, is_reviewed(self.note), callout_key(self.note.text)

    @property
    def pins(self) -> object:
        stamps = {place: (each.pin, each.pending, each.missing) for place, each in self.anchors.items()}
        return stamps, dismissals(self.note)


def merge_note(base: str, ours: str, theirs: str) -> str | None:
    """None where the people's own edits conflict. Raises TextError for a version that cannot be read."""
    old, *sides = versions = [_read(text) for text in (base, ours, theirs)]
    if any((side.report, side.pins) == (old.report, old.pins) for side in sides):
        with suppress(TextError):
            if (plain := merge_texts(base, ours, theirs)) is not None:
                return _read(plain).note.text
    one, other = sides
    if old.report in (one.report, other.report):
        one_leads = other.report == old.report
    else:
        one_leads = _rank(one, other, old) >= _rank(other, one, old)
    lead, second = (one, other) if one_leads else (other, one)
    values = _shared_values(old.note, lead.note, second.note)
    # Where all three have the property it stays in its place.
    everywhere = {name for name in values if all(v.note.key(name) in v.note.properties for v in versions)}
    aside = {name: value if name in everywhere else REMOVE for name, value in values.items()}
    text = _merged_texts([_own_text(side.note, old.note, aside) for side in versions])
    return None if text is None else _marked(_read(text), values, old, lead, second)


def _merged_texts(texts: list[str]) -> str | None:
    """Each gets a block, so that a first property meets no edit to the first line."""
    blocks = [find_block(text) for text in texts]
    fenced = (
        text if block.exists else text[: block.start] + f"---{line_end_of(text)}" * 2 + text[block.start :]
        for text, block in zip(texts, blocks, strict=True)
    )
    merged = merge_texts(*fenced)
    return merged if merged is None or all(block.exists for block in blocks) else without_empty_block(merged)


def _read(text: str) -> _Side:
    note, counts, anchors = parse_note("", text.encode()), Counter[str](), {}
    if note.problem:
        raise TextError(note.problem.message)
    for anchor in read_anchors(note):
        if anchor.too_new:
            raise TextError("a later stilltrue wrote these pins")
        anchors[anchor.check, counts[anchor.check]] = anchor
        counts[anchor.check] += 1
    return _Side(note, anchors)


def _rank(side: _Side, other: _Side, base: _Side) -> tuple[bool, ...]:
    """An answer beats a report, and a report beats none, unless the other side has dealt with it."""

    def is_open(place: _Place, anchor: Anchor) -> bool:
        old, rival = base.anchors.get(place), other.anchors.get(place)
        if not old or not rival:
            return rival is not None or old is None
        is_unaccepted = rival.pin in (old.pin, anchor.pin) and rival.missing in (old.missing, anchor.missing)
        return is_unaccepted and bool(rival.seen or old.seen != anchor.seen)

    reported = [is_open(place, anchor) for place, anchor in side.anchors.items() if anchor.seen]
    dealt_with = dismissals(other.note) | (reported_origins(base.note).keys() - reported_origins(other.note))
    reported += [each not in dealt_with for each in reported_origins(side.note)]
    flagged = is_flagged(side.note)
    stands = flagged and (any(reported) or not reported)
    is_older = side.note.word("stale_since") <= other.note.word("stale_since")
    return stands and is_reviewed(side.note), stands and wants_fixes(side.note), stands, not flagged, is_older


def _changed(base: T, lead: T, second: T, both: Callable[[T, T], T] = lambda one, other: one or other) -> T:
    return second if lead == base else lead if second == base else both(lead, second)


def _shared_values(*notes: Note) -> dict[str, Any]:
    """Our properties that are no part of the report, as they are to be."""
    base, lead, second = (note.get("anchor_problem") for note in notes)
    values = {"anchor_problem": _changed(base, lead, second) or REMOVE}
    with suppress(TextError):  # whatever is no date is the person's
        base, lead, second = days = [note.date("verified") for note in notes]
        day = _changed(base, lead, second, lambda *both: max(filter(None, both), default=None))
        is_dropped = base and any(note.key("verified") not in note.properties for note in notes)
        # So is the date of a note with no anchor.
        if (day or is_dropped) and any(note.get("code_refs") for note in notes):
            values["verified"] = notes[days.index(day)].get("verified") if day else REMOVE
    return values


def _own_text(note: Note, base: Note, aside: dict[str, Any]) -> str:
    bare = _read(unmarked(note)).note
    edits = mark_edits(bare, aside | {"anchor_problem": REMOVE, DISMISSED: dismissed_value(bare, ())})
    if base.key("status") not in base.properties and bare.get("status") == "active":
        edits |= mark_edits(bare, {"status": REMOVE})  # what a report leaves behind, and what none means
    for anchor in read_anchors(bare):
        edits |= anchor_edits(
            bare, anchor, anchor._replace(pin=None, seen=None, pending=None, missing=None, scip=None)
        )
    return splice_marks(bare.text, edits)


def _marked(merged: _Side, values: dict[str, Any], base: _Side, lead: _Side, second: _Side) -> str:
    note, reporting = merged.note, lead.note
    reports = is_flagged(reporting) and note.status not in RETIRED_STATUSES
    if not note.get("status") and any(side.note.get("status") == "active" for side in (lead, second)):
        values = values | ({} if base.note.get("status") else {"status": "active"})
    if reports:
        status = stale_status(note, report_words(reporting))
        marks = {name: reporting.properties.get(reporting.key(name), REMOVE) for name in MARKS}
        values = values | marks | (status if holds_our_status(reporting) else {})
        # One machine ticked `still_true`, and the other `apply_fixes` for the same fixes.
        is_new_tick = wants_fixes(second.note) and not wants_fixes(base.note)
        if is_new_tick and fix_words(reporting) and shown_fixes(reporting) <= shown_fixes(second.note):
            values[APPLY_FIXES] = True
    before, *after = (dismissals(side.note) for side in (base, lead, second))
    dismissed = after[0] & after[1] | (after[0] | after[1]) - before
    edits = mark_edits(note, values | {DISMISSED: dismissed_value(note, dismissed)})
    for place, anchor in merged.anchors.items():
        old = base.anchors.get(place, anchor)
        one, other = (side.anchors.get(place, old) for side in (lead, second))
        # Of two new pins, one that accepts a change says more than one that follows a revert.
        accepts = one.pin and not (old.pin and one.pin.fingerprint == old.pin.fingerprint)
        pins = (one.pin, other.pin) if accepts else (other.pin, one.pin)
        stamped = anchor._replace(
            pin=_changed(old.pin, *pins),
            pending=_changed(old.pending, one.pending, other.pending),
            missing=_changed(old.missing, one.missing, other.missing),
            scip=_changed(old.scip, one.scip, other.scip),
            seen=one.seen if reports and place in lead.anchors else None,
        )
        edits |= anchor_edits(note, anchor, stamped)
    return splice_marks(with_callout_of(note.text, reporting.text) if reports else note.text, edits)
