"""A note's life: the properties that follow from the verdicts on its anchors and from its doubts."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.cache import digest
from stilltrue.errors import TextError
from stilltrue.prose.dismissals import doubt_key
from stilltrue.review.doubting import Doubting
from stilltrue.review.status import earlier_status, holds_our_status, stale_status
from stilltrue.review.stored_doubts import StoredCause, dismissed_value, origin_words, reported_origins
from stilltrue.review.tick import is_flagged, is_reviewed, seen_id, wants_fixes
from stilltrue.vault.anchors import Anchor, anchor_edits, read_anchors
from stilltrue.vault.frontmatter.block import KeyPath
from stilltrue.vault.frontmatter.splice import REMOVE, Edits
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.vault.review_signs import (
    APPLY_FIXES,
    CONTRADICTED,
    DISMISSED,
    FIXES,
    MARKS,
    QUOTE,
    REPORT,
    fix_words,
    report_line,
    report_words,
)
from stilltrue.verdicts.evidence import what_changed
from stilltrue.verdicts.findings import INVALID, UNCHECKED, WORST_FIRST, Finding
from stilltrue.verdicts.sealing import storable

if TYPE_CHECKING:
    from stilltrue.prose.doubt import Doubt


def worst_verdict(failing: list[Finding]) -> str | None:
    return min((finding.verdict for finding in failing), key=WORST_FIRST.index, default=None)


class JudgedNote(NamedTuple):
    note: Note
    written: list[Anchor]  # as the note has them, one for each finding
    findings: list[Finding]
    reviewed: bool
    prose: Doubting
    takes_marks: bool = True

    @property
    def pairs(self) -> list[tuple[Anchor, Finding]]:
        return list(zip(self.written, self.findings, strict=True))

    @property
    def failing(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.fails]

    @property
    def is_watched(self) -> bool:
        """Whether some anchor would fail if code that is there now changed."""
        return any(found.verdict != INVALID and found.anchor.is_watching for found in self.findings)

    @property
    def reason(self) -> str | None:
        return worst_verdict(self.failing) or (CONTRADICTED if self.prose.doubts else None)

    @property
    def unknown(self) -> str:
        """Why this machine cannot judge all of it, or ""."""
        details = (found.detail for found in self.findings if not found.holds and not found.fails)
        unknown = self.prose.unknown if self.prose.is_held else next(details, self.prose.unknown)
        return unknown or (
            "its ticked fixes wait for `stilltrue reconcile`"
            if self.is_held and wants_fixes(self.note)
            else ""
        )

    @property
    def is_held(self) -> bool:
        """True when the note's report must stay as it is, with any tick on it."""
        return self.cannot_be_judged or (wants_fixes(self.note) and not self.reviewed)

    @property
    def cannot_be_judged(self) -> bool:
        """True when the note's report may be about code that this machine lacks."""
        if self.prose.is_held:
            return True
        unknown = [found for found in self.findings if found.verdict in (UNCHECKED, INVALID)]
        if any(anchor.seen for anchor in self.written):
            return any(finding.anchor.seen for finding in unknown)
        is_of_prose = bool(reported_origins(self.note))
        return bool(unknown) and not self.failing and is_flagged(self.note) and not is_of_prose

    @property
    def earlier_status(self) -> str:
        """What the note goes back to, as it was spelled."""
        return self.note.word("stale_from" if holds_our_status(self.note) else "status") or "active"

    @property
    def status(self) -> str:
        """The status that these verdicts give the note."""
        if self.note.status in RETIRED_STATUSES or self.is_held:
            return self.note.status
        return "stale" if self.reason and self.takes_marks else self.earlier_status.lower()

    def as_json(self) -> dict[str, Any]:
        refs = [
            {
                "repo": anchor.repo,
                "path": anchor.path,
                "symbol": anchor.symbol,
                "verdict": finding.verdict,
                "new_repo": finding.new_repo,
                "new_path": finding.new_path,
                "new_symbol": finding.new_symbol,
                "detail": what_changed(finding) or None,
            }
            for anchor, finding in self.pairs
        ]
        return {"path": self.note.path, "status": self.status, "refs": refs}


def review_fingerprint(notes: Sequence[JudgedNote]) -> str:
    """Names the failing code and the doubts that a diff showed, so that accepting can insist on those."""
    failing = (found for judged in notes for found in judged.failing)
    code = (f"{found.repaired} {found.now and storable(found.now)}" for found in failing)
    keys = {doubt_key(doubt) for judged in notes for doubt in judged.prose.doubts}
    return digest(*code, *sorted(keys), digits=12)


class Showing(NamedTuple):
    """What a note is to report."""

    anchors: list[Anchor]  # as they are to be stored, one for each finding
    findings: list[Finding] | None  # None where the report stays as it is
    doubts: list["Doubt"]
    origins: dict[str, StoredCause]  # by the doubt's key
    fixes: dict[str, "Doubt"]  # by the fix's id

    @property
    def is_empty(self) -> bool:
        return self.findings == [] and not self.doubts

    @property
    def seen_ids(self) -> list[str]:
        return [seen_id(anchor.seen) for anchor in self.anchors if anchor.seen]

    @property
    def ids(self) -> list[str]:
        return [*self.seen_ids, *self.origins]

    @property
    def quote(self) -> str | None:
        from stilltrue.review.callouts.sentences import plain_quote

        proof = [*self.doubts, *(doubt for finding in self.findings or () for doubt in finding.doubts)]
        return plain_quote(proof[0].sentence, proof[0].text) if proof else None


def property_edits(judged: JudgedNote, showing: Showing, today: date, reverify_days: int) -> Edits:
    note = judged.note
    edits = mark_edits(note, _marks(judged, showing, today) | _anchor_problem(judged))
    if note.status in RETIRED_STATUSES:
        return edits | clearing_edits(note)
    edits |= mark_edits(note, {DISMISSED: dismissed_value(note, judged.prose.dismissed)})
    for old, new in zip(judged.written, showing.anchors, strict=True):
        edits |= anchor_edits(note, old, new)
    holds = judged.findings and all(finding.holds and not finding.is_unread for finding in judged.findings)
    holds = holds and (judged.reviewed or judged.is_watched)
    # A note that is written anyway may as well get the date.
    if (
        holds
        and not (judged.prose.doubts or judged.prose.is_held)
        and _is_due(note, today, 1 if edits else reverify_days)
    ):
        edits[(note.key("verified"),)] = today.isoformat()
    return edits


def mark_edits(note: Note, values: dict[str, Any]) -> dict[KeyPath, Any]:
    keyed = ((note.key(name), value) for name, value in values.items())
    return {(key,): value for key, value in keyed if note.properties.get(key, REMOVE) != value}


def clearing_edits(note: Note) -> dict[KeyPath, Any]:
    """Those that take our report out of the frontmatter."""
    edits = mark_edits(note, _cleared(note) | {"anchor_problem": REMOVE})
    for anchor in read_anchors(note):
        edits |= anchor_edits(note, anchor, anchor._replace(seen=None))
    return edits


def _cleared(note: Note) -> dict[str, Any]:
    if not is_flagged(note):
        return {REPORT: REMOVE} if note.word(REPORT).startswith("v1:") else {}  # the first release leaves it
    return {"status": earlier_status(note)} | dict.fromkeys(MARKS, REMOVE)


def _marks(judged: JudgedNote, showing: Showing, today: date) -> dict[str, Any]:
    note = judged.note
    if showing.findings is None:
        return {"still_true": True} if judged.reviewed and not is_reviewed(note) else {}
    if showing.is_empty:
        return _cleared(note)
    continues = is_flagged(note) and not judged.reviewed
    # A report that only shrinks keeps its line, so that a tick from another machine still merges.
    shrinks = continues and set(showing.ids) <= set(report_words(note))
    words = report_words(note) if shrinks else [*showing.seen_ids, *origin_words(showing.origins)]
    return {
        "stale_reason": worst_verdict(showing.findings) or CONTRADICTED,
        QUOTE: showing.quote or REMOVE,
        **({} if continues and note.word("stale_since") else {"stale_since": today.isoformat()}),
        **stale_status(note, words),
        "still_true": False,
        **_fix_marks(note, list(showing.fixes), continues),
    }


def _fix_marks(note: Note, ids: list[str], continues: bool) -> dict[str, Any]:
    if not ids:
        return {APPLY_FIXES: REMOVE, FIXES: REMOVE}
    shrinks = continues and set(ids) <= set(fix_words(note))
    return {APPLY_FIXES: False, FIXES: report_line(fix_words(note) if shrinks else ids)}


def _anchor_problem(judged: JudgedNote) -> dict[str, Any]:
    written = judged.note.word("anchor_problem")
    if written and any(
        f"{found.anchor}: " in written for found in judged.findings if found.verdict == UNCHECKED
    ):
        return {}  # found by a machine that can see more than this one
    faults = [f"{found.anchor}: {found.detail}" for found in judged.findings if found.verdict == INVALID]
    return {"anchor_problem": "; ".join(faults) or REMOVE}


def _is_due(note: Note, today: date, days: int) -> bool:
    try:
        verified = note.date("verified")
    except TextError:
        return False  # reported as a problem; whatever it says is not ours to overwrite
    return verified is None or (today - verified).days >= max(days, 1)
