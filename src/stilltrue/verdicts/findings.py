"""What was found about one anchor."""

from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.symbols.symbol import SIGNATURE_DIGITS
from stilltrue.codebase.tracking.location import CodeLocation, identity_of
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.stamps import MISSING, Stamp
from stilltrue.verdicts.sealing import fits, storable

if TYPE_CHECKING:
    from stilltrue.prose.doubt import Doubt

OK, MOVED = "ok", "moved"
CODE_CHANGED, RENAMED, SYMBOL_MISSING = "code_changed", "renamed", "symbol_missing"
UNCHECKED, INVALID = "unchecked", "invalid"

WORST_FIRST = (SYMBOL_MISSING, RENAMED, CODE_CHANGED)
VERDICTS = (OK, MOVED, *reversed(WORST_FIRST), UNCHECKED, INVALID)

_WATCHED_DIGITS = {"body": None, "claims": None, "signature": SIGNATURE_DIGITS, "exists": 0, "none": 0}


class Finding(NamedTuple):
    anchor: Anchor  # as it should be stored from now on
    verdict: str
    before: CodeLocation | None = None  # the code at the baseline, if it was read and git still has it
    now: CodeLocation | None = None
    new_path: str | None = None
    new_symbol: str | None = None
    detail: str = ""  # why it is unchecked or invalid
    suggestions: tuple[str, ...] = ()
    doubts: tuple["Doubt", ...] = ()  # why an anchor with `watch: claims` fails
    is_unread: bool = False  # it holds for want of such proof, though nobody has read the change
    new_repo: str | None = None  # to which the code has moved. The anchor names it already

    @property
    def holds(self) -> bool:
        return self.verdict in (OK, MOVED)

    @property
    def fails(self) -> bool:
        return self.verdict in WORST_FIRST

    @property
    def repaired(self) -> Anchor:
        """The anchor pointed at where its code is now."""
        anchor = self.anchor
        return anchor._replace(path=self.new_path or anchor.path, symbol=self.new_symbol or anchor.symbol)

    def is_described_by(self, stamp: Stamp) -> bool:
        """Whether the stamp is of the code that was found, as far as the anchor watches it."""
        if self.now is None or stamp.fingerprint == MISSING:
            return self.now is None and stamp.fingerprint == MISSING
        is_same = is_same_code(self.anchor, stamp, self.now) or is_stamp_of(stamp, self.now)
        return stamp.identity == self.now.identity and is_same


def is_same_code(anchor: Anchor, one: Stamp | CodeLocation, other: CodeLocation) -> bool:
    """As far as the anchor watches it."""
    return fits(one.fingerprint, other, _WATCHED_DIGITS[anchor.watch])


def is_stamp_of(stamp: Stamp, code: CodeLocation) -> bool:
    """Whether the stamp has the fingerprint of all of this code, whichever release wrote it."""
    return fits(stamp.fingerprint, code) or stamp.fingerprint == code.former_fingerprint


def stamp_of(anchor: Anchor, code: CodeLocation | None, at: str, unpushed: bool = False) -> Stamp:
    fingerprint, identity = (storable(code), code.identity) if code else (MISSING, identity_of(None))
    return Stamp(fingerprint, identity, anchor.check, unpushed, at)


def commit_stamp(anchor: Anchor, code: CodeLocation | None, repo: Repo) -> Stamp:
    """For `pin` or `seen`: at the commit where the code was sighted, else at the judged one."""
    commit = (code and code.snapshot.commit) or repo.revision.commit
    return stamp_of(anchor, code, commit[:12], commit in repo.unpushed)


def pending_stamp(anchor: Anchor, code: CodeLocation | None, today: date) -> Stamp:
    return stamp_of(anchor, code, today.isoformat())


def adopted(finding: Finding, repo: Repo) -> Anchor:
    """The anchor once the code that was found counts as reviewed."""
    anchor = finding.repaired._replace(seen=None)
    if anchor.pending and finding.is_described_by(anchor.pending):
        anchor = anchor._replace(pending=None)
    if finding.now is None:
        # The reported stamp is the same on every machine.
        seen = finding.anchor.seen
        is_reported = seen and (seen.fingerprint, seen.check) == (MISSING, anchor.check)
        return anchor._replace(missing=seen if is_reported else commit_stamp(anchor, None, repo))
    return anchor._replace(pin=commit_stamp(anchor, finding.now, repo), missing=None)
