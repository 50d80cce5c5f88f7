"""What a note reports. Until it is answered a report only shrinks, so that a tick meets no conflict."""

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.review.callout import callout_key
from stilltrue.review.callout_text import report_key
from stilltrue.review.marks import JudgedNote, Showing
from stilltrue.review.tick import seen_id, shown
from stilltrue.vault.anchors import Anchor
from stilltrue.verdicts.findings import Finding
from stilltrue.verdicts.first_sight import at_first_sight


def showing_of(judged: JudgedNote, repos: Repos, level: str) -> Showing:
    pairs = judged.pairs
    if judged.is_held or _stands(judged, repos, level):
        anchors = [
            at_first_sight(old, found._replace(anchor=_as_reported(old, found, judged.reviewed)), repos)
            for old, found in pairs
        ]
        return Showing(anchors, None)
    remaining = [found.anchor.seen == old.seen for old, found in pairs if old.seen and found.fails]
    shrinks = not judged.reviewed and 0 < len(remaining) < sum(bool(old.seen) for old in judged.written)
    findings = []
    for old, found in pairs:
        if shrinks and all(remaining) and not old.seen:
            found = found._replace(anchor=found.anchor._replace(seen=None))
        findings.append(found._replace(anchor=at_first_sight(old, found, repos)))
    return Showing([found.anchor for found in findings], [found for found in findings if found.anchor.seen])


def _as_reported(old: Anchor, found: Finding, reviewed: bool) -> Anchor:
    """The callout stays as it is, and `seen` must be what the callout shows."""
    new = found.anchor
    waits = new.seen == old.seen or (new.seen and not reviewed and new.pin == old.pin)
    return new._replace(seen=old.seen if waits else None)


def _stands(judged: JudgedNote, repos: Repos, level: str) -> bool:
    """Whether the note has a whole, unanswered report, of which every part still fails."""
    note, reported = judged.note, [(old, found) for old, found in judged.pairs if old.seen]
    is_whole = note.get("status") == "stale" and note.get("still_true") is False and note.word("stale_reason")
    if judged.reviewed or not reported or not is_whole or not note.word("stale_since"):
        return False
    ids = {seen_id(old.seen) for old, _ in reported if old.seen}
    return (
        all(found.fails and _is_history(old, found, repos) for old, found in reported)
        and callout_key(note.text) == report_key([old for old, _ in reported], level)
        and shown(note, ids) == ids
    )


def _is_history(old: Anchor, found: Finding, repos: Repos) -> bool:
    """False for a report of code that the branch no longer had, as after a force-push."""
    if found.anchor.seen == old.seen or found.anchor.pin != old.pin:
        return found.anchor.pin == old.pin
    repo = repos.get(old.repo)
    snapshot = repo and old.seen and repo.at(old.seen.at)
    return bool(repo and snapshot and snapshot.commit in repo.history)
