"""The baseline of an anchor that has no pin, or whose fields were edited by hand."""

from contextlib import suppress
from datetime import date

from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.tracking.location import AmbiguousError, CodeLocation, locate, sight
from stilltrue.errors import TextError
from stilltrue.note_history.stamps import StampHistory
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.note import Note
from stilltrue.vault.stamps import PENDING_DAYS, Stamp
from stilltrue.verdicts.clone_state import BehindError, shallow_history
from stilltrue.verdicts.findings import commit_stamp, is_same_code, is_stamp_of, pending_stamp

DATE_KEYS = ("verified", "updated", "date")


def baseline_day(note: Note) -> date | None:
    """Raises TextError if the date that counts cannot be read: the code of today would hide the rot."""
    return next(filter(None, map(note.date, DATE_KEYS)), None)


def first_day(note: Note, anchor: Anchor, history: StampHistory) -> date | None:
    """Beside pins, `verified` is ours, and says nothing of an anchor that a later revision added."""
    day, updated = baseline_day(note), None
    with suppress(TextError):
        updated = note.date("updated")
    if not day or not updated or updated <= day or anchor.seen:
        return day
    return updated if any(check != anchor.check for check in history.pinned_checks(note)) else day


def is_recent(note: Note, modified: float, today: date) -> bool:
    days = []
    for key in DATE_KEYS:
        with suppress(TextError):
            days.append(note.date(key))
    return max(filter(None, days), default=date.fromtimestamp(modified)) >= today - PENDING_DAYS


def is_overdue(pending: Stamp, today: date) -> bool:
    return pending.at < (today - PENDING_DAYS).isoformat()


def after_hand_edit(anchor: Anchor, pin: Stamp, repo: Repo) -> Anchor | None:
    """The anchor with its pin if it still means the pinned symbol, and None if it is a new one."""
    base = repo.at(pin.at)
    with suppress(AmbiguousError):
        if then := base and locate(base, anchor.path, anchor.symbol):
            same = then.identity == pin.identity and is_stamp_of(pin, then)
            return anchor._replace(pin=pin._replace(check=anchor.check)) if same else None
    now = locate(repo.judged, anchor.path, anchor.symbol)
    if now and is_stamp_of(pin, now):  # a move or a rename, followed by hand
        return anchor._replace(pin=commit_stamp(anchor, now, repo))
    if (
        now
        and now.identity == pin.identity
        and (now.symbol or (anchor.seen and is_same_code(anchor, anchor.seen, now)))
    ):
        return anchor
    return None


def with_first_pin(anchor: Anchor, repo: Repo, day: date | None, today: date) -> Anchor:
    """Pinned at the code of that day, else of now. Unchanged if neither has it."""
    code = (day and day < today and _code_on(day, anchor, repo)) or locate(
        repo.judged, anchor.path, anchor.symbol
    )
    if not code:
        return anchor
    now = sight(repo.judged, code.path, code.symbol) if code.snapshot is not repo.judged else code
    return anchor._replace(
        pin=commit_stamp(anchor, now if now and is_same_code(anchor, code, now) else code, repo)
    )


def _code_on(day: date, anchor: Anchor, repo: Repo) -> CodeLocation | None:
    commit = repo.history.on(day)
    if commit is None and repo.is_shallow:
        raise BehindError(shallow_history(repo))
    snapshot = commit and repo.at(commit.id)
    if not snapshot:
        return None
    try:
        return locate(snapshot, anchor.path, anchor.symbol)
    except AmbiguousError:
        survivor = locate(repo.judged, anchor.path, anchor.symbol)
        if survivor is None:
            raise
        return sight(snapshot, anchor.path, survivor.symbol)
    except TextError:
        return None  # unreadable on that day, which no later run can mend


def with_pending(anchor: Anchor, repo: Repo, today: date) -> Anchor:
    """Record the unmerged version of the code that a new anchor was written about, if there is one."""
    merged = _readable(repo.judged, anchor)
    places: list[Snapshot] = [*repo.worktrees]
    if merged is None and anchor.pin is None:
        places += repo.unmerged(today - PENDING_DAYS)
    elif repo.worktree:
        # Which of several worktrees the note was written in is a guess, so only its own counts.
        places = [repo.worktree]
    else:
        return anchor
    for place in places:
        code = (
            None
            if merged and place.entry(anchor.path) == merged.snapshot.entry(anchor.path)
            else _readable(place, anchor)
        )
        if code and not any(known and is_same_code(anchor, known, code) for known in (merged, anchor.pin)):
            return anchor._replace(
                pending=pending_stamp(anchor, code, today), seen=anchor.pin and anchor.seen
            )
    return anchor


def _readable(snapshot: Snapshot, anchor: Anchor) -> CodeLocation | None:
    with suppress(TextError, AmbiguousError):
        return locate(snapshot, anchor.path, anchor.symbol)
    return None
