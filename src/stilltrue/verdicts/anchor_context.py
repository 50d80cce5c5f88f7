"""The verdict on one anchor, and the stamps that it should then carry."""

from datetime import date
from functools import partial

from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.tracking.location import CodeLocation
from stilltrue.codebase.tracking.lookalikes import lookalikes
from stilltrue.note_history.stamps import StampHistory
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.note import Note
from stilltrue.vault.stamps import MISSING, Stamp
from stilltrue.verdicts import baseline
from stilltrue.verdicts.claims import weighed
from stilltrue.verdicts.clone_state import require_caught_up, require_heard_since, require_key, why_behind
from stilltrue.verdicts.compare import compare, search_history
from stilltrue.verdicts.findings import (
    MOVED,
    OK,
    SYMBOL_MISSING,
    UNCHECKED,
    Finding,
    adopted,
    commit_stamp,
    is_same_code,
)
from stilltrue.verdicts.indexed import needs_index
from stilltrue.verdicts.scip_anchors import with_index


class AnchorContext:
    """One anchor's note, repo and the snapshot that is judged."""

    def __init__(self, note: Note, history: StampHistory, repo: Repo, head: Snapshot, today: date) -> None:
        self.note, self.repo, self.head = note, repo, head
        self.history, self.today = history, today
        self.stamped_by = partial(history.written_by, note)

    def judge(
        self, anchor: Anchor, reported: Stamp | None, accept_all: bool, pinned: CodeLocation | None = None
    ) -> Finding:
        """`pinned` is the code at the pin, where that is in the repo from which it has just moved."""
        if anchor.missing and anchor.missing.check != anchor.check:
            anchor = anchor._replace(missing=None)  # it was edited to name other code
        for stamp in filter(None, (anchor.seen, anchor.missing)):
            require_caught_up(self.repo, stamp, anchor.path, self.stamped_by)
        anchor = self._with_baseline(anchor)
        finding = self._compare(anchor)
        # With a `seen` that we have caught up with, some clone has already ruled on the pin's commit.
        if anchor.pin and finding.verdict != OK and not anchor.seen:
            require_caught_up(self.repo, anchor.pin, anchor.path, self.stamped_by)
        if finding.verdict != OK and (arrived := self._with_arrival(finding)):
            finding = self._compare(arrived)
        if finding.fails and anchor.seen and reported:
            finding = self._accept(finding, reported)
        pending = finding.anchor.pending
        if self._is_awaited(finding):
            detail = f"its code has not reached {self.repo.revision.name} of {self.repo.name} yet"
            return Finding(finding.anchor._replace(seen=None), UNCHECKED, detail=detail)
        if finding.fails and (accept_all or (pending and finding.is_described_by(pending))):
            return Finding(adopted(finding, self.repo), OK, now=finding.now)
        if finding.fails and finding.now and pending:
            require_key(self.repo, pending)
        finding = finding._replace(before=finding.before or pinned) if finding.fails else finding
        finding = weighed(finding, self.note, self.repo)
        if finding.verdict == UNCHECKED:
            return finding
        if finding.is_unread and anchor.seen:  # the sentence was corrected, so it is about this code
            return Finding(adopted(finding, self.repo), OK, now=finding.now)
        return self._failing(finding) if finding.fails else self._holding(finding)

    def _compare(self, anchor: Anchor) -> Finding:
        return with_index(compare(anchor, self.repo, self.head), self.repo, self.head, self.today)

    def _with_arrival(self, finding: Finding) -> Anchor | None:
        """The anchor pinned at its pending code, if that reached the branch and has changed again since."""
        anchor, base = finding.anchor, finding.before and finding.before.snapshot.commit
        if not (anchor.pin and anchor.pending and base) or finding.is_described_by(anchor.pending):
            return None
        code = search_history(anchor, anchor.pending, self.repo, after=base)
        return code and anchor._replace(pin=commit_stamp(anchor, code, self.repo), pending=None)

    def _with_baseline(self, anchor: Anchor) -> Anchor:
        if not anchor.pin and not anchor.pending:
            anchor = self.history.lost_stamps(self.note, anchor)
        stamp = anchor.pin or anchor.pending
        if stamp and stamp.check == anchor.check:
            return anchor
        if anchor.pin:
            require_caught_up(self.repo, anchor.pin, anchor.path, self.stamped_by)
            if kept := baseline.after_hand_edit(anchor, anchor.pin, self.repo):
                return kept
        new = anchor._replace(pin=None, pending=None, seen=None if stamp else anchor.seen)
        day = baseline.first_day(self.note, new, self.history)
        new = baseline.with_first_pin(new, self.repo, day, self.today)
        if stamp or baseline.is_recent(self.note, self.history.modified(self.note), self.today):
            new = baseline.with_pending(new, self.repo, self.today)
        if not new.pending:
            require_heard_since(self.repo, self.history.written_elsewhere(self.note), day)
        # An edit that names nothing may be a typo, so the pin stays for when it is corrected.
        return new if new.pin or new.pending else anchor

    def _is_awaited(self, finding: Finding) -> bool:
        anchor = finding.anchor
        if finding.verdict != SYMBOL_MISSING or finding.before or anchor.pin or not anchor.pending:
            return False
        return not baseline.is_overdue(anchor.pending, self.today)

    def _accept(self, finding: Finding, reported: Stamp) -> Finding:
        """Take what the callout reported as the new baseline, and judge against that."""
        anchor, snapshot = finding.anchor, self.repo.at(reported.at)
        if snapshot and not needs_index(anchor):  # no index describes an earlier commit
            shown = compare(anchor, self.repo, snapshot)
        elif finding.is_described_by(reported):
            shown = finding
        elif reported.check == anchor.check and reported.fingerprint != MISSING:
            return compare(anchor._replace(pin=reported, seen=None), self.repo, self.head)
        else:
            return finding
        if not shown.fails or (shown.now is None and finding.now):
            return finding
        accepted = adopted(shown, self.repo)
        return compare(accepted, self.repo, self.head) if shown.now else Finding(accepted, OK)

    def _holding(self, finding: Finding) -> Finding:
        if finding.anchor.missing and (finding.now or finding.anchor.seen):
            # It is back as it was, or gone again. The new stamp tells other clones if they are behind.
            return finding._replace(anchor=adopted(finding, self.repo))
        if finding.verdict == OK and not finding.now and not finding.anchor.seen:
            return finding  # as for most anchors: the file is as it was
        anchor, pin = finding.anchor._replace(seen=None), finding.anchor.pin
        # A clone that lacks the commit which brought the code back must be able to tell that it is behind.
        came_back = finding.anchor.seen and self.repo.remotes
        if finding.verdict == MOVED or (finding.now and (came_back or self._needs_new_pin(finding))):
            anchor = adopted(finding, self.repo)
        elif came_back and pin:
            here = commit_stamp(anchor, None, self.repo)
            anchor = anchor._replace(pin=pin._replace(at=here.at, unpushed=here.unpushed))
        elif anchor.pending and finding.now and finding.is_described_by(anchor.pending):
            anchor = anchor._replace(pending=None)
        return finding._replace(anchor=anchor)

    def _needs_new_pin(self, finding: Finding) -> bool:
        pin, path = finding.anchor.pin, finding.anchor.path
        if pin is None or pin.check != finding.anchor.check or finding.new_symbol:
            return True
        return self.repo.at(pin.at) is None and not why_behind(self.repo, pin, path, self.stamped_by)

    def _failing(self, finding: Finding) -> Finding:
        anchor = finding.anchor
        if anchor.pin is None and finding.before:  # pending code arrived, and has changed since
            anchor = anchor._replace(pin=commit_stamp(anchor, finding.before, self.repo), pending=None)
        if not (anchor.seen and self._still_reports(anchor.seen, finding)):
            anchor = anchor._replace(seen=commit_stamp(finding.repaired, finding.now, self.repo))
        if not anchor.pin and not anchor.pending:
            finding = finding._replace(suggestions=lookalikes(self.head, anchor.path, anchor.symbol))
        return finding._replace(anchor=anchor)

    def _still_reports(self, seen: Stamp, finding: Finding) -> bool:
        if seen.check != finding.repaired.check:
            return False
        if finding.is_described_by(seen):
            return True
        # Another grammar version may have written it.
        now, snapshot = finding.now, self.repo.at(seen.at)
        then = now and snapshot and now.again(snapshot)
        return bool(now and then and seen.fingerprint != MISSING and is_same_code(finding.anchor, then, now))
