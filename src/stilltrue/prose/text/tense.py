"""Find the cue by which a sentence tells that what it mentions has gone or changed, is past, or is planned.

Most such sentences are told by their date, in any language. The cues catch those that were written first.
"""

from collections.abc import Iterator

from stilltrue.patterns import regex
from stilltrue.prose.cues import changes, prohibitions, releases, times
from stilltrue.prose.cues.cue import Cue
from stilltrue.prose.text.headings import headings_above
from stilltrue.prose.text.mentions import Mention
from stilltrue.vault.note import Note

_NAME_WORD = regex(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}")
_WRAP = regex(r"\s*\n[ \t>]*")
_UP_TO_AN_ASIDE = regex(r", (?!which|and)")  # those two may go on about the mention
_REACH, _REACH_OF_A_LABEL = 100, 2000


def silencing_cue(note: Note, mention: Mention) -> Cue | None:
    """The first cue by which the mention makes no claim about today's code, if there is one."""
    found = (cue for cue, is_found in _tried(note, mention) if is_found)
    return next(found, None) or release_cue(note, mention)


def release_cue(note: Note, mention: Mention) -> Cue | None:
    """The cue by which the mention is about a past release, so that not even its line numbers can be off."""
    if any(map(releases.RELEASE_HEADING.pattern.match, headings_above(note, mention.start))):
        return releases.RELEASE_HEADING
    if releases.RELEASE_ITEM.pattern.match(note.text, mention.passage[0]):
        return releases.RELEASE_ITEM
    is_shipped = releases.RELEASE_SHIPPED.pattern.search(note.text, mention.sentence[0], mention.start)
    return releases.RELEASE_SHIPPED if is_shipped else None


def _tried(note: Note, mention: Mention) -> Iterator[tuple[Cue, object]]:
    """Each cue, with whether it is found in the stretch of the note where it counts."""
    text, (start, end) = note.text, mention.sentence
    before = _WRAP.sub(" ", text[max(start, mention.start - _REACH) : min(end, mention.start)])
    after = _WRAP.sub(" ", text[mention.end : min(end, mention.end + _REACH)])
    around = changes.OF_OTHER_THINGS.pattern.sub("", f"{before} {after}")
    for cue in (changes.WAS_REMOVED, changes.REMOVED_IN_ANOTHER_LANGUAGE):
        yield cue, cue.pattern.search(around)
    above = text[max(mention.passage[0], start - _REACH_OF_A_LABEL) : start] if mention.is_loose else ""
    yield changes.OLD_EXAMPLE, changes.OLD_EXAMPLE.pattern.search(above)
    yield times.PAST_ITEM, times.PAST_ITEM.pattern.match(text, mention.passage[0])
    yield times.SETTLED_ROW, times.SETTLED_ROW.pattern.search(text, start, end)
    for cue in (changes.REMOVAL_BEFORE, changes.CALLED_OLD, changes.DENIED):
        yield cue, cue.pattern.search(before)
    yield changes.MOVED_TO, changes.MOVED_TO.pattern.search(f"{before}\0{after}")
    yield changes.REMOVAL_AFTER, changes.REMOVAL_AFTER.pattern.match(after)
    yield changes.REMOVAL_IN_COMMENT, changes.REMOVAL_IN_COMMENT.pattern.search(after)
    yield changes.ARROW_TO_SUCCESSOR, _points_to_successor(mention, after)
    yield (
        changes.REMOVED_HEADING,
        any(map(changes.REMOVED_HEADING.pattern.match, headings_above(note, mention.start)[:1])),
    )
    yield prohibitions.NOT_TO_BE_MADE, prohibitions.NOT_TO_BE_MADE.pattern.search(before)
    yield prohibitions.NOT_TO_EXIST, prohibitions.NOT_TO_EXIST.pattern.match(after)
    yield times.PAST_TIME, _is_past(before, after)
    # What had a planned name then was something else. A task's box stands before its sentence.
    box = text[mention.passage[0] : start][-4:]
    yield times.PLANNED_BEFORE, times.PLANNED_BEFORE.pattern.search(box + before)
    yield times.PLANNED_AFTER, times.PLANNED_AFTER.pattern.match(after)


def _is_past(before: str, after: str) -> bool:
    """Whether the mention's clause has both a past time and the past tense.

    With only one it may still hold, as "`x` blocks until March" and "we used `x`" do.
    """
    clauses = times.TURN_OF_TIME.pattern.split
    lead, rest = clauses(before)[-1], clauses(after)[0]
    return any(
        times.PAST_TIME.pattern.search(clause)
        and times.PAST_VERB.pattern.search(clause)
        and not times.PRESENT_VERB.pattern.search(clause)
        for clause in (f"{lead} {rest}", f"{lead} {_UP_TO_AN_ASIDE.split(rest)[0]}")
    )


def _points_to_successor(mention: Mention, after: str) -> bool:
    """Whether an arrow leads to a name that is half alike. Between other names it is as often a flow."""
    arrow = changes.ARROW_TO_SUCCESSOR.pattern.match(after)
    old, new = (
        {*map(str.lower, _NAME_WORD.findall(text.rpartition("/")[2]))}
        for text in (mention.text, arrow[1] if arrow else "")
    )
    return bool(old & new) and len(old & new) * 2 >= min(len(old), len(new))
