"""Make the fixes that a person has ticked, so that the run judges the corrected notes."""

from typing import Any, NamedTuple

from stilltrue.changes.plan import Change
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import Problem, TextError
from stilltrue.prose.dismissals import doubt_key
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.fixes import apply_fixes
from stilltrue.review.callouts.callout_text import is_fixed_with
from stilltrue.review.judging import judge_notes
from stilltrue.review.marks import JudgedNote, mark_edits
from stilltrue.review.offered_fixes import offered_fixes, shown_fixes, ticked_doubts
from stilltrue.review.status import splice_marks
from stilltrue.review.tick import is_reviewed, seen_id, shown, wants_fixes
from stilltrue.vault.anchors import anchor_edits
from stilltrue.vault.frontmatter.block import KeyPath
from stilltrue.vault.frontmatter.splice import REMOVE
from stilltrue.vault.review_signs import APPLY_FIXES, FIXES, REPORT, report_line, report_words
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.findings import adopted
from stilltrue.verdicts.first_sight import at_first_sight
from stilltrue.wording import counted


class FixedNote(NamedTuple):
    data: bytes  # with the edits made and the tick taken out. Its marks are still the old ones
    made: int
    warning: str  # why the tick did less than was asked


def fix_ticked_notes(vault: Vault, repos: Repos) -> tuple[dict[str, FixedNote], list[Problem]]:
    """Return the ticked notes by path. One that this machine cannot judge keeps its tick for another."""
    ticked = [note for note in vault.managed_notes() if not note.problem and wants_fixes(note)]
    fixed, problems = {}, []
    for judged in judge_notes(vault, repos, ticked).notes if ticked else ():
        if judged.cannot_be_judged or judged.prose.unknown:
            continue
        try:
            fixed[judged.note.path] = _fixed(judged, repos, vault.config.evidence)
        except TextError as error:
            problems.append(error.at(judged.note.path))
    return fixed, problems


def with_fixes(
    vault: Vault, fixed: dict[str, FixedNote], marks: list[Change], problems: list[Problem]
) -> list[Change]:
    """Join each note's fixes and its new marks into one write, so a run that dies makes both or neither."""
    changes = [
        each._replace(old=vault.note(each.path).data) if each.path in fixed else each for each in marks
    ]
    others = fixed.keys() - {each.path for each in marks} - {each.path for each in problems}
    return changes + [Change(path, vault.note(path).data, fixed[path].data) for path in sorted(others)]


def _fixed(judged: JudgedNote, repos: Repos, level: str) -> FixedNote:
    note, reported = judged.note, judged.prose.still_reported
    doubts = ticked_doubts(note, offered_fixes(note, reported, level))
    text, _ = apply_fixes(note.text, (doubt.fix for doubt in doubts if doubt.fix))
    others = [doubt for doubt in reported if doubt not in doubts]
    left = min(len(shown_fixes(note)) - len(doubts), len(others))  # one that was made by hand is not left
    marks: dict[str, Any] = {APPLY_FIXES: REMOVE, FIXES: REMOVE}
    if is_reviewed(note) and report_words(note):
        # The other tick must not accept a sentence that the person wanted corrected.
        unfixed = {doubt_key(doubt) for doubt in others if doubt.fix}
        marks[REPORT] = report_line(word for word in report_words(note) if word not in unfixed)
    edits = mark_edits(note, marks) | _followed_renames(judged, doubts, repos)
    return FixedNote(splice_marks(text, edits).encode(), len(doubts), _warning(judged, left))


def _warning(judged: JudgedNote, left: int) -> str:
    if left:
        return f"{counted(left, 'correction')} no longer fitted the sentence or the code"
    # The queue has the checkbox in every row.
    is_in_vain = judged.reason and not judged.reviewed and not shown_fixes(judged.note)
    return f"`{APPLY_FIXES}` was ticked, but the callout showed no fix" if is_in_vain else ""


def _followed_renames(judged: JudgedNote, fixed: list[Doubt], repos: Repos) -> dict[KeyPath, Any]:
    """Return the edits that take an anchor to its new name, where a fix has just done so for a sentence."""
    edits = {}
    for old, found in judged.pairs:
        repo = repos.get(old.repo)
        is_as_shown = old.seen and found.anchor.seen == old.seen and shown(judged.note, [seen_id(old.seen)])
        if repo and is_as_shown and is_fixed_with(fixed, found):
            new = at_first_sight(old, found._replace(anchor=adopted(found, repo)), repos)
            edits.update(anchor_edits(judged.note, old, new))
    return edits
