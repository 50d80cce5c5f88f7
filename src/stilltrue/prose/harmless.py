"""Tell which doubts are right and yet deserve no edit. They are shown and can be fixed, but mark no note."""

from stilltrue.paths import file_name
from stilltrue.prose.cues import harmless as cues
from stilltrue.prose.cues.cue import Cue
from stilltrue.prose.cues.fixes import MAKES_THE_FILE
from stilltrue.prose.cues.work import MARKED_AS_NEW
from stilltrue.prose.decisions import decides, is_decision
from stilltrue.prose.doubt import GONE, PATH_GONE, PATH_MOVED, RENAMED, Doubt
from stilltrue.prose.text.headings import headings_above
from stilltrue.vault.note import Note


def weakened(note: Note, doubts: list[Doubt]) -> list[Doubt]:
    """Return the doubts, with the harmless ones no longer firm."""
    return [each._replace(firm=False) if each.firm and why_harmless(note, each) else each for each in doubts]


def why_harmless(note: Note, doubt: Doubt) -> str:
    """Say why the doubt marks no note, in a clause that follows "because", or return ""."""
    if is_decision(note) and not decides(note, doubt.line):
        return "the note is a decision, and this is not part of what it decides"
    cue = _harmless_cue(note, doubt)
    return cue.reason if cue else ""


def _harmless_cue(note: Note, doubt: Doubt) -> Cue | None:
    if doubt.kind not in (GONE, RENAMED, PATH_GONE, PATH_MOVED):
        return None
    line_start = note.text.rfind("\n", 0, doubt.start) + 1
    before, _, after = doubt.sentence.partition(doubt.text)
    is_path = doubt.kind in (PATH_GONE, PATH_MOVED)
    is_folder = doubt.kind == PATH_GONE and "." not in file_name(doubt.text.rstrip("/"))[1:]
    labels = [note.text[line_start : doubt.start], *headings_above(note, doubt.start)[:1]]
    tried = {
        cues.CITED_DOCUMENT: doubt.text.endswith(".md")
        and any(map(cues.CITED_DOCUMENT.pattern.match, labels)),
        cues.OF_A_RELEASE: cues.OF_A_RELEASE.pattern.match(doubt.sentence),
        cues.SOURCE_LINE: cues.SOURCE_LINE.pattern.match(note.text, line_start, doubt.start),
        cues.PAST_WORK: cues.PAST_WORK.pattern.match(before),
        cues.NOTED_AS_GONE: cues.NOTED_AS_GONE.pattern.match(after),
        MAKES_THE_FILE: is_path and MAKES_THE_FILE.pattern.match(before.lstrip("*_` 0123456789.")),
        MARKED_AS_NEW: is_path and MARKED_AS_NEW.pattern.match("\0" + after.removeprefix("`")),
        cues.NAMING_EXAMPLE: cues.NAMING_EXAMPLE.pattern.search(before),
        # Once the thing has moved, a ban that names its old place protects nothing.
        cues.NOT_TO_BE_USED: doubt.kind in (GONE, PATH_GONE) and cues.NOT_TO_BE_USED.pattern.search(before),
        cues.WRITTEN_TO_FOLDER: is_folder and cues.WRITTEN_TO_FOLDER.pattern.search(before),
        cues.OUTPUT_FOLDER: is_folder and cues.OUTPUT_FOLDER.pattern.fullmatch(doubt.text),
    }
    return next((cue for cue, is_found in tried.items() if is_found), None)
