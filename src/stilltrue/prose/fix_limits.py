"""Withhold a fix that is true of the code and wrong for its place in the note."""

import re
from functools import lru_cache

from stilltrue.codebase.history.words import lines_with
from stilltrue.config import repo_key
from stilltrue.paths import file_name
from stilltrue.patterns import regex
from stilltrue.prose.cues import fixes as cues
from stilltrue.prose.cues.cue import Cue, first_found
from stilltrue.prose.cues.work import WORK_DONE
from stilltrue.prose.decisions import decides, is_decision
from stilltrue.prose.doubt import GONE, PATH_MOVED, RENAMED, Doubt
from stilltrue.prose.fixes import Fix
from stilltrue.prose.note_fixes import is_lasting
from stilltrue.prose.text.claims import line_around
from stilltrue.prose.text.headings import headings_above
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.opening import opening_lines
from stilltrue.prose.text.spans import name_parts, without_code
from stilltrue.vault.markdown.blocks import Stretch, fences, stretch_around
from stilltrue.vault.note import Note

_REACH, _REACH_OF_A_LABEL = 400, 2000
# A short line of its own, and then nothing but list items up to the place.
_LABEL = regex(r"^([^\s|`-][^\n]{0,60}[:*])[ \r]*\n(?:(?:[-*+] |\d+[.)] |[ \t]).*\n|\r?\n)*+\Z", re.M)
_AS_AN_EXAMPLE = regex(r"(?i)\be\.g\.|\bfor (?:example|instance)\b|\bsuch as\b")
_IN_A_LINK_TO_A_HEADING = regex(r"(?:\]\(|\[\[)[^()\[\]|]*#[^()\[\]|]*\Z")
_EDGE_OF_A_BOX = regex(r"[│┃║┐┘┤╮╯]|\s\|\s*$")


def limited(note: Note, mention: Mention, doubt: Doubt, is_weak: bool) -> Doubt:
    """Return the doubt with as much of its fix as may be offered.

    A decision's background tells how things were, and an ADR is by custom never edited, so there only a
    path is followed. That is never certain, and nor is a fix in a drawing, an example or plain words,
    or of a doubt whose proof is weak.
    """
    if not (fix := doubt.fix):
        return doubt
    is_kept_as_written = is_decision(note) and not (note.has_type and decides(note, doubt.line))
    start = _start_of_reach(note, mention)
    if (
        barring_cue(note, mention)
        # Outside a command, a path in a code block is often sample output or a copy of some other file.
        or mention.style == "fenced path"
        # Before a colon may stand a tag or a host, as in `v1.0:src/net.py`.
        or (doubt.kind == PATH_MOVED and mention.repo and repo_key(mention.repo) != repo_key(doubt.repo))
        or _IN_A_LINK_TO_A_HEADING.search(note.text, start, mention.start)
        or _breaks_a_box(note, mention, fix)
        or _turns_private(doubt, fix)
        or (is_kept_as_written and doubt.kind != PATH_MOVED)
        or (is_weak and not fix.certain and not _names_its_file(note, mention, doubt))
    ):
        return doubt._replace(fix=None, replacement=None)
    is_example = (
        mention.style in ("example", "plain")
        or (mention.is_loose and fence_around(note, mention.start))
        or _AS_AN_EXAMPLE.search(note.text, start, mention.start)
    )
    if is_kept_as_written or is_example or is_weak or _is_in_a_fence_too(note, doubt):
        return doubt.as_likely()
    return doubt


def _start_of_reach(note: Note, mention: Mention) -> int:
    """Where the words begin that lead up to the mention on its line."""
    return max(line_around(note.text, mention.start)[0], mention.start - _REACH)


def _is_in_a_fence_too(note: Note, doubt: Doubt) -> bool:
    """Whether a code block has the old name. That is never certain, and the two must change together."""
    blocks = _fences(note.text, note.block.body_start) if doubt.kind == RENAMED else ()
    return any(lines_with(name_parts(doubt.about)[-1], note.text[start:end]) for start, end in blocks)


def _names_its_file(note: Note, mention: Mention, doubt: Doubt) -> bool:
    """Whether the passage names the file that changed, which makes up for a weak proof."""
    return file_name(doubt.file) in note.text[slice(*mention.passage)]


def barring_cue(note: Note, mention: Mention) -> Cue | None:
    """The cue by which the mention is not to be rewritten."""
    start = _start_of_reach(note, mention)
    opening, words = opening_lines(note), _plain_words(note, mention)
    labels = labels_above(note, mention.start, mention.passage[0])
    tried = {
        cues.GENERATED: opening,
        cues.KEPT_AS_WRITTEN: opening,
        cues.PAST_SECTION: [] if is_decision(note) else labels,
        cues.PLAN_SECTION: [] if is_lasting(note) else labels,
        cues.BEFORE_THE_CHANGE: labels if mention.ranges else [],
        WORK_DONE: [words],
        cues.PAST_TENSE: [words],
        cues.OF_OTHER_CODE: [words],
        cues.MADE_UP_BLOCK: [words] if mention.style == "tree" else [],
        cues.RELATES_PLACES: [words] if mention.file else [],
        cues.MAKES_THE_FILE: [note.text[start : mention.start]] if mention.file else [],
        cues.LISTS_FILES_TO_MAKE: labels[:1] if mention.file else [],
    }
    return first_found(tried)


def _plain_words(note: Note, mention: Mention) -> str:
    """The mention's sentence without its code. In a fence, that is the sentence which leads up to it."""
    start, end = mention.sentence
    if (fence := fence_around(note, mention.start)) and start >= fence[0]:
        start, end = mention.passage[0], fence[0]
    return without_code(note.text[max(start, end - _REACH_OF_A_LABEL) : end])


def labels_above(note: Note, offset: int, passage: int) -> list[str]:
    """The line such as "Files changed:" that opens the place's list or fence, and then its headings."""
    fence = fence_around(note, offset)
    end = line_around(note.text, fence[0] if fence else passage)[0]
    label = _LABEL.search(note.text, max(0, end - _REACH_OF_A_LABEL), end)
    return [*map(without_code, [*(label.groups() if label else ()), *headings_above(note, offset)])]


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
