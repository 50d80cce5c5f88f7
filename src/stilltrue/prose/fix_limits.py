"""Withhold a fix that is true of the code and wrong for its place in the note, or call it only likely."""

import re
from collections.abc import Iterator
from functools import lru_cache

from stilltrue.patterns import regex
from stilltrue.prose.cues import fixes as cues
from stilltrue.prose.cues.cue import Cue
from stilltrue.prose.cues.times import PRESENT_VERB
from stilltrue.prose.decisions import decides, is_decision
from stilltrue.prose.doubt import GONE, LINE_DRIFT, RENAMED, Doubt
from stilltrue.prose.fixes import Fix
from stilltrue.prose.text.claims import line_around
from stilltrue.prose.text.headings import headings_above
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.opening import opening_lines
from stilltrue.vault.documents import is_instruction
from stilltrue.vault.markdown.blocks import Stretch, fences, stretch_around
from stilltrue.vault.note import Note

_REACH, _REACH_OF_A_LABEL = 400, 2000
_CODE = regex(r"`[^`]*`|\]\([^)]*\)")
# A short line of its own, and then nothing but list items up to the place.
_LABEL = regex(r"^([^\s|`-][^\n]{0,60}[:*])[ \r]*\n(?:(?:[-*+] |\d+[.)] |[ \t]).*\n|\r?\n)*+\Z", re.M)
_STEP = regex(r"[ \t>]*(?:\d+[.)]|[-*+] \[.\]) ")
_EDGE_OF_A_BOX = regex(r"[│┃║┐┘┤╮╯]|\s\|\s*$")


def limited(note: Note, mention: Mention, doubt: Doubt) -> Doubt:
    """Return the doubt with as much of its fix as may be offered.

    Where the sentence may be about another time, a certain fix is likely, and a likely one is none. A line
    number belongs to its day, so it is not moved at all.
    """
    if not (fix := doubt.fix):
        return doubt
    if barring_cue(note, mention) or _breaks_a_box(note, mention, fix) or _turns_private(doubt, fix):
        return doubt._replace(fix=None, replacement=None)
    if not lowering_cue(note, mention) and not (
        is_decision(note) and fix.certain and not decides(note, doubt.line)
    ):
        return doubt
    is_kept = fix.certain and doubt.kind != LINE_DRIFT
    return doubt._replace(fix=fix._replace(certain=False) if is_kept else None, replacement=None)


def barring_cue(note: Note, mention: Mention) -> Cue | None:
    """The cue by which the mention is not to be rewritten at all."""
    opening, words = opening_lines(note), _plain_words(note, mention)
    lead = note.text[line_around(note.text, mention.start)[0] : mention.start]
    tried = {
        cues.GENERATED: opening,
        cues.KEPT_AS_WRITTEN: opening,
        cues.PAST_SECTION: [] if is_decision(note) else [*_labels(note, mention)],
        cues.WORK_DONE: [words],
        cues.MAKES_THE_FILE: [lead[-_REACH:]] if mention.file and _STEP.match(lead) else [],
        cues.PAST_TENSE: [] if PRESENT_VERB.pattern.search(words) else [words],
    }
    return _first_found(tried)


def lowering_cue(note: Note, mention: Mention) -> Cue | None:
    """The cue by which a person should look before the mention is rewritten."""
    opening, start = (
        opening_lines(note),
        max(line_around(note.text, mention.start)[0], mention.start - _REACH),
    )
    # These hold whatever they are called, and whenever they were written.
    is_lasting = is_decision(note) or is_instruction(note.path)
    names = [
        *note.path.rpartition(".")[0].split("/")[-2:],
        *(each for each in opening[:1] if each[:2] == "# "),
    ]
    tried = {
        cues.NAMED_FOR_PAST_WORK: [] if is_lasting else names,
        cues.OF_ONE_DAY: [] if is_lasting else opening,
        cues.PLAN_SECTION: [] if is_lasting else [note.name, *_labels(note, mention)],
        cues.PAST_TENSE: [_plain_words(note, mention)],
        cues.BEFORE_THE_CHANGE: [*_labels(note, mention)] if mention.ranges else [],
        cues.MAKES_THE_FILE: [note.text[start : mention.start]] if mention.file else [],
    }
    return _first_found(tried)


def _first_found(tried: dict[Cue, list[str]]) -> Cue | None:
    return next((cue for cue, texts in tried.items() if any(map(cue.pattern.search, texts))), None)


def _plain_words(note: Note, mention: Mention) -> str:
    """The mention's sentence without its code. In a fence, that is the sentence which leads up to it."""
    start, end = mention.sentence
    if (fence := fence_around(note, mention.start)) and start >= fence[0]:
        start, end = mention.passage[0], fence[0]
    return _CODE.sub("x", note.text[max(start, end - _REACH_OF_A_LABEL) : end])


def _labels(note: Note, mention: Mention) -> Iterator[str]:
    """The headings above the mention, and the line such as "Files changed:" that opens its list or fence."""
    yield from (_CODE.sub("x", each) for each in headings_above(note, mention.start))
    fence = fence_around(note, mention.start)
    end = line_around(note.text, fence[0] if fence else mention.passage[0])[0]
    if label := _LABEL.search(note.text, max(0, end - _REACH_OF_A_LABEL), end):
        yield label[1]


def fence_around(note: Note, offset: int) -> Stretch | None:
    return stretch_around(_fences(note.text, note.block.body_start), offset)


@lru_cache(maxsize=4)
def _fences(text: str, body_start: int) -> list[Stretch]:
    return [*fences(text, body_start)]


def _breaks_a_box(note: Note, mention: Mention, fix: Fix) -> bool:
    """Whether words of another length would shift an edge that is drawn to their right."""
    if mention.form == "fence" or all(len(edit.old) == len(edit.new) for edit in fix.edits):
        return False
    rest = note.text[mention.end : line_around(note.text, mention.end)[1]]
    return bool(fence_around(note, mention.start) and _EDGE_OF_A_BOX.search(rest))


def _turns_private(doubt: Doubt, fix: Fix) -> bool:
    """Whether the new name is one that the note's readers may no longer use."""

    def private(text: str) -> int:
        return len(re.findall(r"\b[_a-z]" if doubt.file.endswith(".go") else r"\b_", text))

    return doubt.kind in (GONE, RENAMED) and any(private(each.new) > private(each.old) for each in fix.edits)
