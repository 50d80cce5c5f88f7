"""From verdicts to the new bytes of each note."""

from collections import defaultdict
from collections.abc import Sequence

from stilltrue.changes.plan import Change
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import Problem, TextError
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.dismissals import doubt_key
from stilltrue.review.callouts.callout import named_in_callout, without_callout
from stilltrue.review.callouts.callout_text import (
    report_key,
)
from stilltrue.review.callouts.composing import CalloutDraft
from stilltrue.review.marks import JudgedNote, Showing, property_edits
from stilltrue.review.showing import has_callout_for, showing_of
from stilltrue.review.status import splice_marks
from stilltrue.review.unmarked_files import plan_unmarked_file
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.findings import Finding
from stilltrue.verdicts.first_sight import at_first_sight


def _with_report(judged: JudgedNote, showing: Showing, vault: Vault, repos: Repos) -> str:
    text, level = judged.note.text, vault.config.evidence
    if showing.findings is None or showing.is_empty:
        return without_callout(text) if showing.is_empty else text
    note, anchors = judged.note, [finding.anchor for finding in showing.findings]
    ids = {*showing.ids, *showing.fixes}
    if has_callout_for(note, anchors, showing.doubts, level) and named_in_callout(text, ids) in (None, ids):
        return text
    draft = CalloutDraft(note, vault, repos, showing.fixes)
    draft.add_doubts(showing.doubts)
    for seen, finding in zip(showing.seen_ids, showing.findings, strict=True):
        draft.add_anchor(seen, finding)
    waiting = len(set(map(doubt_key, judged.prose.doubts)).difference(showing.origins))
    return draft.note_text(showing.findings, waiting, report_key(anchors, showing.doubts, level))


def plan_notes(
    vault: Vault, repos: Repos, notes: Sequence[JudgedNote], progress: Progress = no_progress
) -> tuple[list[Change], list[Problem]]:
    changes, problems = [], []
    for judged in (judged for judged in notes if not judged.takes_marks):
        try:
            changes += plan_unmarked_file(judged, vault)
        except TextError as error:
            problems.append(error.at(judged.note.path))
    notes = [judged for judged in notes if judged.takes_marks]
    _trace_ahead(notes, repos, progress)
    texts = repos.spread(lambda judged: _new_text(judged, vault, repos), notes, 50, progress, "Marking notes")
    for (note, *_), text in zip(notes, texts, strict=True):
        if isinstance(text, str):
            changes.append(Change(note.path, note.data, text.encode()))
        elif text:
            problems.append(Problem(note.path, *text))
    return changes, problems


def _trace_ahead(notes: Sequence[JudgedNote], repos: Repos, progress: Progress) -> None:
    """Follow new failures through their files' versions, a file at a time. It only fills the cache."""
    by_file = defaultdict(list)
    for old, found in (pair for judged in notes for pair in judged.pairs):
        if found.fails and not old.seen:
            by_file[old.repo, old.path].append((old, found))

    def trace(pairs: list[tuple[Anchor, Finding]]) -> None:
        for old, found in pairs:
            at_first_sight(old, found, repos)

    repos.spread(trace, sorted(by_file.values(), key=len, reverse=True), 8, progress, "Gathering evidence")


def _new_text(judged: JudgedNote, vault: Vault, repos: Repos) -> str | tuple[int, str] | None:
    """None if it stays as it is, and the line and cause if it cannot be written."""
    note, showing = judged.note, showing_of(judged, repos, vault.config.evidence)
    # The callout first: the old marks tell which one is ours.
    text = _with_report(judged, showing, vault, repos)
    edits = property_edits(judged, showing, vault.today, vault.config.reverify_days)
    if not edits and text == note.text:
        return None
    try:
        # A callout that goes may uncover a second frontmatter block, which only reading again can tell.
        is_uncovered = showing.is_empty and text != note.text
        text = splice_marks(text, edits, None if is_uncovered else note.properties)
    except TextError as error:
        return error.line, str(error)
    return None if text == note.text else text
