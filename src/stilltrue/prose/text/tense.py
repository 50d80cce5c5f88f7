"""Find the cue by which a sentence tells that what it mentions has gone or changed, is past, or is planned.

Most such sentences are told by their date, in any language. The cues catch those that were written first.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from stilltrue.patterns import regex
from stilltrue.prose.cues import changes, times
from stilltrue.prose.cues.cue import Cue
from stilltrue.prose.text.mentions import Mention
from stilltrue.vault.markdown.blocks import unfenced_matches
from stilltrue.vault.note import Note

_ANY_HEADING = regex(r"(?:^|(?<=\ufeff))#+ .*", re.MULTILINE)
_NAME_WORD = regex(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}")
_WRAP = regex(r"\s*\n[ \t>]*")
_REACH = 100


def silencing_cue(note: Note, mention: Mention) -> Cue | None:
    """The first cue by which the mention makes no claim about today's code, if there is one."""
    return next((cue for cue, is_found in _tried(note, mention) if is_found), None)


def _tried(note: Note, mention: Mention) -> Iterator[tuple[Cue, object]]:
    """Each cue, with whether it is found in the stretch of the note where it counts."""
    text, (start, end) = note.text, mention.sentence
    before = _WRAP.sub(" ", text[max(start, mention.start - _REACH) : min(end, mention.start)])
    after = _WRAP.sub(" ", text[mention.end : min(end, mention.end + _REACH)])
    for cue in (changes.WAS_REMOVED, changes.REMOVED_IN_ANOTHER_LANGUAGE):
        yield cue, cue.pattern.search(f"{before} {after}")
    yield times.PAST_ITEM, times.PAST_ITEM.pattern.match(text, mention.passage[0])
    yield times.SETTLED_ROW, times.SETTLED_ROW.pattern.search(text, start, end)
    for cue in (changes.REMOVAL_BEFORE, changes.CALLED_OLD, changes.DENIED):
        yield cue, cue.pattern.search(before)
    yield changes.MOVED_TO, changes.MOVED_TO.pattern.search(f"{before}\0{after}")
    yield changes.REMOVAL_AFTER, changes.REMOVAL_AFTER.pattern.match(after)
    yield changes.ARROW_TO_SUCCESSOR, _points_to_successor(mention, after)
    yield changes.REMOVED_HEADING, changes.REMOVED_HEADING.pattern.match(_heading_above(note, mention.start))
    yield times.PAST_TIME, _is_past(before, after)
    # What had a planned name then was something else. A task's box stands before its sentence.
    box = text[mention.passage[0] : start][-4:]
    yield times.PLANNED_BEFORE, times.PLANNED_BEFORE.pattern.search(box + before)
    yield times.PLANNED_AFTER, times.PLANNED_AFTER.pattern.match(after)


def _heading_above(note: Note, offset: int) -> str:
    """The last heading before the offset. A comment in the frontmatter or in a fence is none."""
    above = (each for each in reversed(_headings(note.text, note.block.body_start)) if each.start() < offset)
    return next((note.text[each.start() : min(each.end(), offset)] for each in above), "")


@lru_cache(maxsize=4)
def _headings(text: str, start: int) -> list[re.Match[str]]:
    return unfenced_matches(_ANY_HEADING, text, start)


def _is_past(before: str, after: str) -> bool:
    """Whether the mention's clause has both a past time and the past tense.

    With only one it may still hold, as "`x` blocks until March" and "we used `x`" do.
    """
    clauses = times.TURN_OF_TIME.pattern.split
    clause = f"{clauses(before)[-1]} {clauses(after)[0]}"
    if not times.PAST_TIME.pattern.search(clause):
        return False
    return bool(times.PAST_VERB.pattern.search(clause)) and not times.PRESENT_VERB.pattern.search(clause)


def _points_to_successor(mention: Mention, after: str) -> bool:
    """Whether an arrow leads to a name that is half alike. Between other names it is as often a flow."""
    arrow = changes.ARROW_TO_SUCCESSOR.pattern.match(after)
    old, new = (
        {*map(str.lower, _NAME_WORD.findall(text.rpartition("/")[2]))}
        for text in (mention.text, arrow[1] if arrow else "")
    )
    return bool(old & new) and len(old & new) * 2 >= min(len(old), len(new))
