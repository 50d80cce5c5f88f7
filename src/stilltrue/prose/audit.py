"""The doubts of some notes, at the revisions that are judged. It writes nothing."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import Problem
from stilltrue.note_history.log import NoteLogs
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.answers import HistoryQuestions
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.targets import Touch, moved_rows, touches
from stilltrue.prose.decisions import without_decided_fixes
from stilltrue.prose.dismissals import all_dismissals, is_dismissed
from stilltrue.prose.doubt import MOVED, Doubt
from stilltrue.prose.edited_notes import EditedNotes
from stilltrue.prose.engine import WHOLE_NOTE, run_on_each, starts_a_check
from stilltrue.prose.harmless import weakened, why_harmless
from stilltrue.prose.limits import SHALLOW_VAULT, limit_of, names_code
from stilltrue.prose.model.doubts import ModelDoubts
from stilltrue.prose.note_answer import NoteAnswer
from stilltrue.prose.note_fixes import with_fitting_fixes
from stilltrue.prose.rulings import Ruling, standing_doubts
from stilltrue.prose.stored_moves import StoredMove, UnseenMoves
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.records import are_records
from stilltrue.prose.work import without_work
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
    excused: frozenset[str]  # the ids of doubts that only the note's wording keeps from marking it
    moves: list[tuple[StoredMove, str]]  # each move to another repo that was followed, with its loss's id
    withholds_fixes: bool  # as it looks like a plan or a report, and nobody has said what it is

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
    edited: EditedNotes | None = None,
    questions: HistoryQuestions | None = None,
) -> Audit:
    """Find the doubts of these notes, or of all. Records are read only when asked for."""
    problems = list(vault.problems) if notes is None else []
    notes = vault.audited_notes() if notes is None else notes
    problems += [note.problem for note in notes if note.problem]
    kinds = are_records((note for note in notes if not note.problem), vault)
    chosen = [note for note in notes if note.path in kinds and (records or not kinds[note.path])]
    questions = questions or HistoryQuestions(vault, repos)
    ask = partial(edited.ask, questions) if edited else questions.ask
    answers = ask(chosen, _doubts, _moved, progress)
    audited, logs, model = [], NoteLogs(vault), ModelDoubts(vault, repos)
    unseen = UnseenMoves(vault, repos)
    for note in chosen:
        answer = NoteAnswer(*answers[note.path])
        unchecked, undated = answer.unchecked, answer.undated
        if answer.mentions and (log := logs.of(note.path)) and log.is_shallow:
            unchecked, undated = SHALLOW_VAULT, ""
        raised = answer.doubts
        doubts = without_work(note, vault, raised)
        silenced = [*answer.silenced, *(each.id for each in {*raised}.difference(doubts))]
        fitting = with_fitting_fixes(note, vault, doubts)
        withheld = {each.id for each in doubts if each.fix} - {each.id for each in fitting if each.fix}
        doubts = model.added_to(note, fitting)
        unchecked = unchecked or max(map(unseen.why_unknown, doubts), default="")
        doubts = [each for each in doubts if not unseen.why_unknown(each)]
        excused = frozenset([*silenced, *(each.id for each in doubts if why_harmless(note, each))])
        doubts, keys = weakened(note, without_decided_fixes(note, doubts)), all_dismissals(note, vault)
        standing, dismissed = (
            [each for each in doubts if is_dismissed(each, keys) == wanted] for wanted in (False, True)
        )
        audited.append(
            AuditedNote(
                note,
                kinds[note.path],
                standing,
                dismissed,
                answer.mentions,
                answer.names_code,
                unchecked,
                undated,
                excused,
                [(StoredMove(*move), lost) for *move, lost in answer.moves],
                not kinds[note.path] and any(each.firm and each.id in withheld for each in standing),
            )
        )
    return Audit(audited, problems, questions.warnings[:], len(kinds) - len(chosen))


def touched_in(
    vault: Vault, repos: Repos, notes: list[AuditedNote], progress: Progress = no_progress
) -> dict[str, list[Touch]]:
    """By the note's path, the mentions whose symbol has changed and that have no doubt."""
    answers = HistoryQuestions(vault, repos).ask([each.note for each in notes], touches, moved_rows, progress)
    doubted = {
        (each.note.path, doubt.line, doubt.text) for each in notes for doubt in each.doubts + each.dismissed
    }
    return {
        path: [Touch(*row) for row in rows if (path, *row[:2]) not in doubted]
        for path, rows in answers.items()
    }


def _doubts(context: NoteContext) -> tuple[Any, ...]:
    rulings, unread = list[Ruling](), ""
    asked = [WHOLE_NOTE, *filter(starts_a_check, context.all_mentions)]
    for found, reasons, unknown in filter(None, context.answer_each(partial(_against, context), asked)):
        rulings += map(Ruling, map(Doubt.from_row, found), reasons)
        unread = unread or unknown
    mentions = sum(bool(each.words or each.file) for each in context.mentions)
    unchecked, undated = limit_of(context)
    rows = [doubt.as_row() for doubt in standing_doubts(rulings)]
    # That code has moved is no matter of wording: a clone that is behind may not know that it has gone since.
    silenced = [each.doubt.id for each in rulings if each.silenced_by and each.doubt.kind != MOVED]
    is_about_code = bool(rows or context.moves) or names_code(context)
    moves = sorted(context.moves)
    return tuple(NoteAnswer(rows, mentions, is_about_code, unchecked or unread, undated, silenced, moves))


def _against(context: NoteContext, mention: Mention) -> tuple[Any, ...]:
    rulings, unknown = run_on_each(context, [mention])
    if not rulings and not unknown:
        return ()
    return [each.doubt.as_row() for each in rulings], [each.silenced_by for each in rulings], unknown


def _moved(answer: tuple[Any, ...], offset: int, lines: int) -> tuple[Any, ...]:
    """For the answer about a note or about a mention. Both begin with the rows of their doubts."""
    rows, *rest = answer
    return [Doubt.from_row(row).shifted(offset, lines).as_row() for row in rows], *rest
