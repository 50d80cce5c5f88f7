"""A stale note as a list of things to decide: each sentence in doubt, and then each anchor that fails."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.prose.decisions import without_decided_fixes
from stilltrue.prose.dismissals import doubt_key, is_dismissed
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.fixes import Fix, apply_fixes
from stilltrue.review.callouts.sentences import by_sentence
from stilltrue.review.causes import Cause, causes_of
from stilltrue.review.marks import JudgedNote
from stilltrue.vault.note import Note
from stilltrue.verdicts.findings import Finding

# A sentence or an anchor, and what the code has against it. It stays the same when lines move.
Subject = tuple[str, str]


class FixedLine(NamedTuple):
    """One line of a note, before and after a fix."""

    line: int
    old: str  # with its line end
    new: str  # empty if the line goes, and several lines if some are added


class ReviewItem(NamedTuple):
    """One sentence, or one anchor, on which a reviewer decides."""

    note: Note
    doubts: tuple[Doubt, ...]
    causes: tuple[Cause, ...]
    finding: Finding | None = None  # of the anchor, if it is one

    @property
    def subjects(self) -> frozenset[Subject]:
        return frozenset([_anchor_subject(self.finding)] if self.finding else map(_subject, self.doubts))

    @property
    def fixes(self) -> list[Fix]:
        """Those that can be made together."""
        return apply_fixes(self.note.text, [doubt.fix for doubt in self.doubts if doubt.fix])[1]

    @property
    def fixed_lines(self) -> list[FixedLine]:
        edits, lines = defaultdict(list), re.split("(?<=\n)", self.note.text)
        for edit in (edit for fix in self.fixes for edit in fix.edits):
            edits[edit.line].append(edit._replace(line=1))
        fixed = []
        for number, of_line in sorted(edits.items()):
            old = lines[number - 1]
            fixed.append(FixedLine(number, old, apply_fixes(old, [Fix(False, tuple(of_line))])[0]))
        return fixed

    def has_same_fix(self, other: "ReviewItem") -> bool:
        """Whether both make the same edits to the same words, wherever in the note those are by now."""
        mine, theirs = ([each[1:] for each in item.fixed_lines] for item in (self, other))
        return self.subjects == other.subjects and mine == theirs


def review_items(judged: JudgedNote, repos: Repos) -> list[ReviewItem]:
    """List what stands against a note, its sentences in the order of the text."""
    note = judged.note
    items = [
        ReviewItem(note, tuple(doubts), tuple(dict.fromkeys(causes_of((), doubts, repos))))
        for doubts in by_sentence(judged.prose.doubts, lambda doubt: doubt.sentence)
    ]
    listed = {(doubt.id, doubt.start) for doubt in judged.prose.doubts}
    for finding in judged.failing:
        own = [
            doubt
            for doubt in finding.doubts
            if (doubt.id, doubt.start) not in listed and not is_dismissed(doubt, judged.prose.dismissed)
        ]
        causes = tuple(causes_of([finding], (), repos))
        items.append(ReviewItem(note, tuple(without_decided_fixes(note, own)), causes, finding))
    return items


def accepted_doubts(judged: JudgedNote, true: Collection[Subject]) -> list[Doubt]:
    """Return the doubts that may be dismissed, given what was called true.

    One dismissal covers every sentence of a note that makes the same claim, so it waits for all of them.
    """
    doubts = judged.prose.doubts
    unanswered = {doubt_key(doubt) for doubt in doubts if _subject(doubt) not in true}
    return [doubt for doubt in doubts if doubt_key(doubt) not in unanswered]


def is_accepted(finding: Finding, true: Collection[Subject]) -> bool:
    """Whether an anchor fails, and was called true of just the code that it has now."""
    return finding.fails and _anchor_subject(finding) in true


def _subject(doubt: Doubt) -> Subject:
    return doubt.sentence, doubt_key(doubt)


def _anchor_subject(finding: Finding) -> Subject:
    return str(finding.repaired), str(finding.now and finding.now.fingerprint)
