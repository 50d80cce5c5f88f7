"""What a note reports. Until it is answered a report only shrinks, so that a tick meets no conflict."""

from typing import TYPE_CHECKING

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.prose.dismissals import doubt_key
from stilltrue.review.callouts.callout import callout_key, callout_lines
from stilltrue.review.callouts.callout_text import FIX_PROMPT, report_key
from stilltrue.review.callouts.heading_links import LINK_AT_END, HeadingLinks
from stilltrue.review.marks import JudgedNote, Showing
from stilltrue.review.offered_fixes import offered_fixes, shown_fixes
from stilltrue.review.stored_doubts import StoredCause, reported_origins
from stilltrue.review.tick import seen_id, shown
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import APPLY_FIXES, fix_words
from stilltrue.verdicts.findings import Finding
from stilltrue.verdicts.first_sight import at_first_sight

if TYPE_CHECKING:
    from stilltrue.prose.doubt import Doubt


def showing_of(judged: JudgedNote, repos: Repos, level: str) -> Showing:
    pairs, doubts = judged.pairs, judged.prose.doubts
    kept = judged.prose.still_reported
    if judged.is_held or _stands(judged, kept, repos, level):
        anchors = [
            at_first_sight(old, found._replace(anchor=_as_reported(old, found, judged.reviewed)), repos)
            for old, found in pairs
        ]
        return Showing(anchors, None, [], {}, {})
    remaining = [found.anchor.seen == old.seen for old, found in pairs if old.seen and found.fails]
    had = sum(bool(old.seen) for old in judged.written) + len(reported_origins(judged.note))
    is_as_reported = all(remaining) and judged.prose.reported.issuperset(map(doubt_key, kept))
    shrinks = not judged.reviewed and is_as_reported and (bool(kept) or 0 < len(remaining) < had)
    findings = []
    for old, found in pairs:
        if shrinks and not old.seen:
            found = found._replace(anchor=found.anchor._replace(seen=None))
        findings.append(found._replace(anchor=at_first_sight(old, found, repos)))
    told = kept if shrinks else list(doubts)
    anchors, failing = (
        [found.anchor for found in findings],
        [found for found in findings if found.anchor.seen],
    )
    origins = {doubt_key(doubt): _origin(doubt, repos) for doubt in told}
    return Showing(anchors, failing, told, origins, offered_fixes(judged.note, told, level))


def has_callout_for(note: Note, anchors: list[Anchor], doubts: list["Doubt"], level: str) -> bool:
    """Tell whether the note's callout is the one for this report, with its links and its fixes in order."""
    if callout_key(note.text) != report_key(anchors, doubts, level):
        return False
    lines = callout_lines(note.text)
    links = {found[1] for found in map(LINK_AT_END.search, lines) if found}
    if links and not links.issubset(HeadingLinks(note).all):
        return False
    if fix_words(note) and note.get(APPLY_FIXES) is not None:
        return bool(shown_fixes(note))
    # Their ids are gone once a tick is taken in, and release 0.3 showed no fixes.
    return not any(FIX_PROMPT in line for line in lines) and not offered_fixes(note, doubts, level)


def _origin(doubt: "Doubt", repos: Repos) -> StoredCause:
    repo = repos.get(doubt.repo)
    return StoredCause(doubt.repo, doubt.arrival or "", bool(repo and doubt.arrival in repo.unpushed))


def _as_reported(old: Anchor, found: Finding, reviewed: bool) -> Anchor:
    """The callout stays as it is, and `seen` must be what the callout shows."""
    new = found.anchor
    waits = new.seen == old.seen or (new.seen and not reviewed and new.pin == old.pin)
    return new._replace(seen=old.seen if waits else None)


def _stands(judged: JudgedNote, kept: list["Doubt"], repos: Repos, level: str) -> bool:
    """Whether the note has a whole, unanswered report, of which every part still fails."""
    note, reported = judged.note, [(old, found) for old, found in judged.pairs if old.seen]
    is_whole = note.get("status") == "stale" and note.get("still_true") is False and note.word("stale_reason")
    if judged.reviewed or not (reported or kept) or not is_whole or not note.word("stale_since"):
        return False
    ids = {seen_id(old.seen) for old, _ in reported if old.seen}
    return (
        all(found.fails and _is_history(old, found, repos) for old, found in reported)
        and has_callout_for(note, [old for old, _ in reported], kept, level)
        and shown(note, ids) == ids
    )


def _is_history(old: Anchor, found: Finding, repos: Repos) -> bool:
    """False for a report of code that the branch no longer had, as after a force-push."""
    if found.anchor.seen == old.seen or found.anchor.pin != old.pin:
        return found.anchor.pin == old.pin
    repo = repos.get(old.repo)
    return bool(repo and old.seen and repo.has_on_branch(old.seen.at))
