"""Hold a note's fixes against the whole note, which may be a plan or a report that nobody has called one."""

from bisect import bisect_right
from functools import cache

from stilltrue.prose.citations import citable_text
from stilltrue.prose.cues import fixes as cues
from stilltrue.prose.cues.cue import Cue, first_found
from stilltrue.prose.cues.records import LIVING_TYPE
from stilltrue.prose.decisions import is_decision
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.text.headings import all_headings, heading_starts
from stilltrue.prose.text.opening import opening_lines
from stilltrue.prose.text.records import cached_answer, is_undeclared
from stilltrue.prose.text.spans import without_code
from stilltrue.vault.documents import is_instruction, is_readme_or_agent_file
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

_SIGNS_OF_A_PLAN = 3


def with_fitting_fixes(note: Note, vault: Vault, doubts: list[Doubt]) -> list[Doubt]:
    """Take the fixes from a note that looks like a plan, and their certainty where it may be one.

    Nor is a fix certain in a sentence that would stay false without a fix that is not.
    """
    if not any(each.fix for each in doubts):
        return doubts
    if cached_answer("plan", lambda each: plan_cue(each, vault), note, vault):
        return [each._replace(fix=None, replacement=None) for each in doubts]
    if not any(each.replacement for each in doubts):
        return doubts
    # Where the note is known to be about today, one of its sections may still be a plan or a log.
    starts = [0, *(() if _is_unknown(note, vault) else heading_starts(note)), len(note.text)]
    prose = citable_text(note)

    @cache
    def has_signs(section: int) -> bool:
        return bool(signs_of_work(prose[starts[section - 1] : starts[section]]))

    unsure = {(each.passage, each.place) for each in doubts if not each.replacement}
    return [
        each.as_likely()
        if each.replacement
        and ((each.passage, each.place) in unsure or has_signs(bisect_right(starts, each.start)))
        else each
        for each in doubts
    ]


def signs_of_work(prose: str) -> list[Cue]:
    """The ways in which some text, without its code blocks, reads like a plan or a report of work."""
    words = without_code(prose)
    return [cue for cue in cues.SIGNS_OF_WORK if cue.pattern.search(words)]


def plan_cue(note: Note, vault: Vault) -> Cue | None:
    """The cue by which the whole note looks like a plan or a report, if nobody has said what it is."""
    if is_lasting(note) or not is_undeclared(note, vault):
        return None
    if cue := outward_cue(note):
        return cue
    signs = [] if is_readme_or_agent_file(note.path) else signs_of_work(citable_text(note))
    return signs[0] if len(signs) >= _SIGNS_OF_A_PLAN else None


def outward_cue(note: Note) -> Cue | None:
    """The cue by which the note's path, first lines or headings are those of a plan or a report."""
    if is_lasting(note):
        return None
    opening, path = opening_lines(note), note.path.rpartition(".")[0]
    title = [each for each in opening[:1] if each[:2] == "# "]
    tried = {
        cues.NAMED_FOR_PAST_WORK: [*path.split("/")[-2:], *title],
        cues.NAMED_FOR_A_PLAN: [path, *title],
        cues.PLAN_SECTION: [note.name, *title],
        cues.OF_ONE_DAY: opening,
    }
    if cue := first_found(tried):
        return cue
    parts = {
        found[0].lower() for found in map(cues.PART_OF_A_PLAN.pattern.search, all_headings(note)) if found
    }
    return cues.PART_OF_A_PLAN if len(parts) > 1 else None


def is_lasting(note: Note) -> bool:
    """Whether the note holds whatever it is called, and whenever it was written."""
    return bool(LIVING_TYPE.pattern.fullmatch(note.type)) or is_decision(note) or is_instruction(note.path)


def _is_unknown(note: Note, vault: Vault) -> bool:
    """Whether nothing says that the note is about today, though nothing calls it a record."""
    return not (is_lasting(note) or is_readme_or_agent_file(note.path)) and is_undeclared(note, vault)
