"""The doubts of some notes, at the revisions that are judged. It writes nothing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import Problem
from stilltrue.note_history.log import NoteLogs
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.targets import Touch, moved_rows, touches
from stilltrue.prose.dismissals import dismissals, is_dismissed
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.limits import SHALLOW_VAULT, limit_of, names_code
from stilltrue.prose.rules.trial import doubts_of
from stilltrue.prose.survey import Survey
from stilltrue.prose.text.records import is_record
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault


class AuditedNote(NamedTuple):
    note: Note
    record: bool
    doubts: list[Doubt]  # those that stand, in the order of the text
    dismissed: list[Doubt]  # those that the note's `dismissed` names
    mentions: int
    names_code: bool  # False where no mention is surely of code
    unchecked: str  # why a doubt that another machine finds may be missing here: it must clear no mark
    undated: str  # why what changed before some day cannot be known on any machine

    @property
    def firm(self) -> list[Doubt]:
        return [doubt for doubt in self.doubts if doubt.firm]


class Audit(NamedTuple):
    notes: list[AuditedNote]  # every note that was read, with doubts or not
    problems: list[Problem]
    warnings: list[str]
    records: int  # how many were passed over


def audit_notes(
    vault: Vault,
    repos: Repos,
    notes: Sequence[Note] | None = None,
    records: bool = False,
    progress: Progress = no_progress,
) -> Audit:
    """Of these notes, or all. Records are read only when asked for."""
    problems = list(vault.problems) if notes is None else []
    notes = vault.managed_notes() if notes is None else notes
    problems += [note.problem for note in notes if note.problem]
    kinds = {note.path: is_record(note, vault) for note in notes if not note.problem}
    chosen = [note for note in notes if note.path in kinds and (records or not kinds[note.path])]
    survey = Survey(vault, repos)
    answers = survey.ask(chosen, _doubts, _moved, progress)
    audited, logs = [], NoteLogs(vault)
    for note in chosen:
        rows, mentions, is_about_code, unchecked, undated = answers[note.path]
        if mentions and (log := logs.of(note.path)) and log.is_shallow:
            unchecked, undated = SHALLOW_VAULT, ""
        doubts, keys = [*map(Doubt._make, rows)], dismissals(note)
        standing, dismissed = (
            [each for each in doubts if is_dismissed(each, keys) == wanted] for wanted in (False, True)
        )
        audited.append(
            AuditedNote(
                note, kinds[note.path], standing, dismissed, mentions, is_about_code, unchecked, undated
            )
        )
    return Audit(audited, problems, survey.warnings, len(kinds) - len(chosen))


def touched_in(
    vault: Vault, repos: Repos, notes: list[AuditedNote], progress: Progress = no_progress
) -> dict[str, list[Touch]]:
    """By the note's path, the mentions whose symbol has changed and that have no doubt."""
    answers = Survey(vault, repos).ask([each.note for each in notes], touches, moved_rows, progress)
    doubted = {
        (each.note.path, doubt.line, doubt.text) for each in notes for doubt in each.doubts + each.dismissed
    }
    return {
        path: [Touch(*row) for row in rows if (path, *row[:2]) not in doubted]
        for path, rows in answers.items()
    }


def _doubts(case: NoteContext) -> tuple[Any, ...]:
    doubts, unread = doubts_of(case)
    mentions = sum(bool(each.words or each.file) for each in case.mentions)
    unchecked, undated = limit_of(case)
    return [*map(tuple, doubts)], mentions, bool(doubts) or names_code(case), unchecked or unread, undated


def _moved(answer: tuple[Any, ...], offset: int, lines: int) -> tuple[Any, ...]:
    doubts = (
        each._replace(
            line=each.line + lines,
            end_line=each.end_line + lines,
            start=each.start + offset,
            end=each.end + offset,
        )
        for each in map(Doubt._make, answer[0])
    )
    return [*map(tuple, doubts)], *answer[1:]
