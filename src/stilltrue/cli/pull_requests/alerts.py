"""The findings of `audit` and `impact` in one shape, each at the line where a pull request should show it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.prose.advice import advice
from stilltrue.prose.doubt import Doubt
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

if TYPE_CHECKING:
    from stilltrue.actions.audit import AuditReport
    from stilltrue.notegraph.queries.impact import Impact


class CodeLine(NamedTuple):
    root: Path  # of the repo
    path: str
    line: int


class Alert(NamedTuple):
    level: str  # "error", "warning" or "notice"
    kind: str  # of the doubt, or the anchor's verdict
    note: Note
    about: str  # the doubt's id or the anchor, which stay the same from one run to the next
    finding: str  # what the code has now
    message: str  # all that someone must know who sees only the line
    doubt: Doubt | None = None
    code: CodeLine | None = None  # where a diff changed it. Without that, the alert is on the sentence


def audit_alerts(report: "AuditReport") -> Iterator[Alert]:
    for each in report.notes:
        for doubt in each.doubts:
            since = f", since {doubt.repo} {doubt.commit[:7]} ({doubt.subject})" if doubt.commit else ""
            finding = f"{doubt.now}{since}."
            message = f"{doubt.sentence}\n{finding}\n{advice(doubt)}".rstrip()
            level = "error" if doubt.firm else "warning"
            yield Alert(level, doubt.kind, each.note, doubt.id, finding, message, doubt)


def impact_alerts(found: "Impact", vault: Vault, fails: bool) -> Iterator[Alert]:
    """With `fails`, what makes the command exit with 1 is an error."""
    for card, touches in found.notes:
        for touch in touches:
            level = "notice" if not touch.needs_review else "error" if fails else "warning"
            name = touch.anchor.symbol or touch.anchor.path
            message = f"{card.path} [{card.status}] describes {name}: {touch.why}"
            code = CodeLine(found.repo.root, touch.path, touch.line)
            note, finding = vault.note(card.path), f"`{name}`: {touch.why}"
            yield Alert(level, touch.verdict, note, str(touch.anchor), finding, message, code=code)
    for target, doubt, line in found.mentions:
        if doubt:
            level = "notice" if not doubt.firm else "error" if fails and vault.config.prose else "warning"
            message = f"{target.path}:{doubt.line} says: {doubt.sentence}\nBut {doubt.now}.\n{advice(doubt)}"
            note, code = vault.note(target.path), CodeLine(found.repo.root, target.file, line)
            yield Alert(level, doubt.kind, note, doubt.id, f"{doubt.now}.", message.rstrip(), doubt, code)
