"""A note's life: the properties that follow from the verdicts on its anchors."""

from datetime import date
from typing import Any, NamedTuple

from stilltrue.errors import TextError
from stilltrue.review.tick import is_flagged, is_reviewed
from stilltrue.vault.anchors import Anchor, anchor_edits, read_anchors
from stilltrue.vault.frontmatter.positions import KeyPath
from stilltrue.vault.frontmatter.splice import REMOVE
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.verdicts.evidence import what_changed
from stilltrue.verdicts.findings import INVALID, UNCHECKED, WORST_FIRST, Finding

MARKS = ("stale_reason", "stale_since", "stale_from", "still_true")


class JudgedNote(NamedTuple):
    note: Note
    written: list[Anchor]  # as the note has them, one for each finding
    findings: list[Finding]
    reviewed: bool

    @property
    def pairs(self) -> list[tuple[Anchor, Finding]]:
        return list(zip(self.written, self.findings, strict=True))

    @property
    def failing(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.fails]

    @property
    def reason(self) -> str | None:
        return min((finding.verdict for finding in self.failing), key=WORST_FIRST.index, default=None)

    @property
    def is_held(self) -> bool:
        """True when the note's report may be about an anchor that cannot be judged here, and so must stay."""
        unknown = [found for found in self.findings if found.verdict in (UNCHECKED, INVALID)]
        if any(anchor.seen for anchor in self.written):
            return any(finding.anchor.seen for finding in unknown)
        return bool(unknown) and not self.failing and is_flagged(self.note)

    @property
    def earlier_status(self) -> str:
        """What the note goes back to, as it was spelled."""
        note = self.note
        ours = is_flagged(note) and (note.status == "stale" or not note.word("status"))
        return note.word("stale_from" if ours else "status") or "active"

    @property
    def status(self) -> str:
        """The status that these verdicts give the note."""
        if self.note.status in RETIRED_STATUSES or self.is_held:
            return self.note.status
        return "stale" if self.failing else self.earlier_status.lower()

    def as_json(self) -> dict[str, Any]:
        refs = [
            {
                "repo": anchor.repo,
                "path": anchor.path,
                "symbol": anchor.symbol,
                "verdict": finding.verdict,
                "new_path": finding.new_path,
                "new_symbol": finding.new_symbol,
                "detail": what_changed(finding) or None,
            }
            for anchor, finding in self.pairs
        ]
        return {"path": self.note.path, "status": self.status, "refs": refs}


def property_edits(judged: JudgedNote, today: date, reverify_days: int) -> dict[KeyPath, Any]:
    note = judged.note
    edits = _stamp_edits(judged)
    values = _marks(judged, today) | _anchor_problem(judged)
    for name, value in values.items():
        if note.properties.get(note.key(name), REMOVE) != value:
            edits[(note.key(name),)] = value
    holds = judged.findings and all(finding.holds for finding in judged.findings)
    # A note that is written anyway may as well get the date.
    if holds and _is_due(note, today, 1 if edits else reverify_days):
        edits[(note.key("verified"),)] = today.isoformat()
    return edits


def _stamp_edits(judged: JudgedNote) -> dict[KeyPath, Any]:
    note = judged.note
    if note.status in RETIRED_STATUSES:
        pairs = [(anchor, anchor._replace(seen=None)) for anchor in read_anchors(note)]
    else:
        pairs = [(old, found.anchor) for old, found in judged.pairs]
    if judged.is_held:
        # The callout stays as it is, and `seen` must be what the callout shows.
        pairs = [
            (old, new if new.seen in (None, old.seen) else new._replace(seen=None)) for old, new in pairs
        ]
    return {path: value for old, new in pairs for path, value in anchor_edits(note, old, new).items()}


def _marks(judged: JudgedNote, today: date) -> dict[str, Any]:
    note, flagged = judged.note, is_flagged(judged.note)
    if judged.is_held:
        return {"still_true": True} if judged.reviewed and not is_reviewed(note) else {}
    earlier = judged.earlier_status
    if not judged.failing:
        if not flagged:
            return {}
        status = {} if judged.status == note.status else {"status": earlier}
        return status | dict.fromkeys(MARKS, REMOVE)
    continues = flagged and not judged.reviewed and note.word("stale_since")
    return {
        **({} if note.get("status") == "stale" else {"status": "stale"}),
        "stale_reason": judged.reason,
        **({} if continues else {"stale_since": today.isoformat()}),
        "stale_from": REMOVE if earlier.lower() == "active" else earlier,
        "still_true": False,
    }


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
