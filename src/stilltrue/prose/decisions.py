"""Which part of a decision is what it decided. That part is reversed by a successor, and never rewritten."""

import re

from stilltrue.paths import folded
from stilltrue.prose.cues.records import DECISION_PATH
from stilltrue.prose.cues.sections import BACKGROUND_HEADING, DECISION_HEADING
from stilltrue.prose.doubt import LINE_DRIFT, PATH_MOVED, RENAMED, Doubt
from stilltrue.vault.body import headings
from stilltrue.vault.note import Note


def is_decision(note: Note) -> bool:
    """Whether the note is a decision or an ADR, by its type or else by its path."""
    path = re.sub(r"[ _.-]+", "-", folded(note.path))
    return note.type == "decision" or (not note.has_type and bool(DECISION_PATH.pattern.search(path)))


def decides(note: Note, line: int) -> bool:
    """Whether that line is part of what a decision decided.

    That is what stands under a heading such as "Decision". In a note with no such heading it is all but the
    background, such as "Context" and "Alternatives".
    """
    if not is_decision(note):
        return False
    sections, above = headings(note), dict[int, str]()
    for heading in (each for each in sections if each.line <= line):
        above = {level: text for level, text in above.items() if level < heading.level}
        above[heading.level] = heading.text
    if any(map(BACKGROUND_HEADING.pattern.match, above.values())):
        return False
    has_own_section = any(DECISION_HEADING.pattern.match(each.text) for each in sections)
    return not has_own_section or any(map(DECISION_HEADING.pattern.match, above.values()))


def without_decided_fixes(note: Note, doubts: list[Doubt]) -> list[Doubt]:
    """Mark the doubts about what was decided, and take their fixes.

    A new path or name changes nothing.
    """
    return [
        each._replace(fix=None, supersede=True)
        if not _only_moves(each) and decides(note, each.line)
        else each
        for each in doubts
    ]


def _only_moves(doubt: Doubt) -> bool:
    """Whether its fix gives the same thing its new path, name or line, and changes nothing else."""
    if not doubt.fix or doubt.kind not in (PATH_MOVED, RENAMED, LINE_DRIFT):
        return False
    return doubt.kind != RENAMED or [edit.old for edit in doubt.fix.edits] == [doubt.text]
