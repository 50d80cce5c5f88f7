"""The fixes that a report offers, and the ids that tie a tick on `apply_fixes` to them.

An id is a digest of a fix's old and new words and of the sentence around them. So it fits no other edit, no
sentence that has been edited since, and nothing once the fix is made. The ids stand in `stale_fixes`, on the
line below the checkbox, so that git cannot join the tick to other fixes without a conflict.
"""

import re
from collections import Counter
from collections.abc import Sequence

from stilltrue.cache import digest
from stilltrue.masking import masked
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.fixes import Fix, apply_fixes
from stilltrue.review.callouts.callout import named_in_callout
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import fix_words


def offered_fixes(note: Note, doubts: Sequence[Doubt], level: str) -> dict[str, Doubt]:
    """Return the doubts whose fixes can be shown in full and made together, by the fix's id."""
    fixable = [(doubt, doubt.fix) for doubt in doubts if doubt.fix and _can_be_shown(doubt.fix)]
    if level == "none" or not fixable:
        return {}
    fitting = set(apply_fixes(note.text, [fix for _, fix in fixable])[1])
    lines, repeats, offered = note.text.split("\n"), Counter[str](), {}
    for doubt, fix in fixable:
        if fix in fitting:
            words = [*_surroundings(doubt, fix, lines), *(word for edit in fix.edits for word in edit[2:])]
            # Line ends differ between machines, and our marks take the byte order mark off the first line.
            content = digest(doubt.id, doubt.state, *(re.sub("[\r\ufeff]", "", word) for word in words))
            repeats[content] += 1  # a copy of the sentence has a fix of its own
            offered[digest(content, str(repeats[content]), digits=8)] = doubt
    return offered


def shown_fixes(note: Note) -> set[str]:
    """Return the ids that a tick on this note is about: `stale_fixes` and the callout both name them."""
    return named_in_callout(note.text, fix_words(note)) or set()


def ticked_doubts(note: Note, offered: dict[str, Doubt]) -> list[Doubt]:
    """Return those of the offered doubts whose fixes the callout showed.

    A sentence that has gained a copy since is left alone, as nothing tells which copies were shown.
    """
    ids = shown_fixes(note)
    unseen = {(doubt.id, doubt.sentence) for fix_id, doubt in offered.items() if fix_id not in ids}
    return [doubt for doubt in offered.values() if (doubt.id, doubt.sentence) not in unseen]


def _can_be_shown(fix: Fix) -> bool:
    return all(masked(edit.new) == edit.new for edit in fix.edits)


def _surroundings(doubt: Doubt, fix: Fix, lines: list[str]) -> list[str]:
    """The sentence, with its whole lines where it is cut short or the edits lie outside it, as in a fence."""
    is_whole = "…" not in doubt.sentence and all(edit.old in doubt.sentence for edit in fix.edits)
    if is_whole and doubt.line == doubt.end_line:
        return [doubt.sentence]
    numbers = {*range(doubt.line, doubt.end_line + 1), *(edit.line for edit in fix.edits)}
    return [doubt.sentence, *(lines[number - 1].rstrip() for number in sorted(numbers))]
