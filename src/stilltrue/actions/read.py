"""Have the reader read the notes that are due, store what it finds, and mark those notes."""

import math
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from stilltrue.actions.audit import AuditReport, audit_report
from stilltrue.actions.writes import Mode, locked, outcome_json
from stilltrue.changes.outcome import Outcome
from stilltrue.changes.plan import contents
from stilltrue.errors import StilltrueError
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.model.finding import PRIVATE, shared_findings
from stilltrue.reader.due import Chooser, DueNote
from stilltrue.reader.keeping import plan_findings
from stilltrue.reader.readers import NoteReader
from stilltrue.reader.readings import Readings
from stilltrue.reader.run import ReaderRun, ReaderTally, only_reader
from stilltrue.reader.subjects import Subject, subjects_of
from stilltrue.review.judging import judge_notes
from stilltrue.review.planning import plan_notes
from stilltrue.vault.note import Note
from stilltrue.vault.projects import Projects
from stilltrue.wording import counted, some
from stilltrue.workspace import Workspace


class ReadOptions(NamedTuple):
    names: Sequence[str] = ()
    project: str | None = None
    limit: int = 20  # 0 for all
    again: bool = False
    minutes: float | None = None  # after which no call starts
    settle: float = 0
    lines_as_read: bool = False  # report the notes as they were before their marks moved their lines


class Choice(NamedTuple):
    chooser: Chooser
    asked: list[str]  # the paths of all that were considered
    due: list[DueNote]  # in the order of reading
    warnings: list[str]


class ReadResult(NamedTuple):
    tally: ReaderTally
    due: list[str]  # the paths that are left
    report: AuditReport  # of the notes that were read, now or with findings earlier
    outcome: Outcome

    def as_json(self) -> dict[str, Any]:
        tally = self.tally
        return {
            **self.report.as_json(),
            "problems": [each._asdict() for each in (*self.report.problems, *self.outcome.problems)],
            "read": tally.read,
            "due": self.due,
            "found": tally.found,
            "dropped": tally.dropped,
            "records": tally.records,
            "failed": [each._asdict() for each in tally.failures],
            "calls": tally.calls,
            "cost": tally.cost,
            **outcome_json(self.outcome),
        }


def choose_notes(
    workspace: Workspace, readings: Readings, options: ReadOptions, progress: Progress = no_progress
) -> Choice:
    """Find the notes that are due. It starts no model, and writes nothing."""
    vault = workspace.vault
    named = vault.find_notes(options.names)
    subjects = subjects_of(vault, workspace.repos, named, progress)
    chooser = Chooser(vault, readings, [each for each in subjects if each.repos])
    warnings = []
    if left_out := sorted({note.path for note in named} - {each.note.path for each in subjects}):
        remedy = "`stilltrue audit --explain NOTE` says why, and `record: false` makes a record a living note"
        warnings.append(f"Not read, as they are records, excluded or damaged: {some(left_out)}. {remedy}.")
    if named:
        subjects = _among(subjects, named)
    if options.project:
        subjects = _among(subjects, Projects(vault.managed_notes()).members(options.project))
    if adrift := [each.note.path for each in subjects if not each.repos]:
        remedy = "Name a note's repo with its property `repo`, and the folder of your repos with --repos"
        message = (
            f"{counted(len(adrift), 'note')} ({some(adrift, 2)}) cannot be tied to a repo here. {remedy}."
        )
        if len(adrift) == len(subjects):
            raise StilltrueError(f"Nothing can be read: {message}")
        warnings.append(message)
    due = chooser.due([each for each in subjects if each.repos], options.again, progress)
    return Choice(chooser, [each.note.path for each in subjects], chooser.in_order(due), warnings)


def _among(subjects: list[Subject], notes: list[Note]) -> list[Subject]:
    paths = {note.path for note in notes}
    return [each for each in subjects if each.note.path in paths]


def read_notes(
    workspace: Workspace, reader: NoteReader, options: ReadOptions, mode: Mode, sync: bool, progress: Progress
) -> ReadResult:
    """With `sync`, work in the private clone of the vault's remote, and push."""
    deadline = time.monotonic() + (math.inf if options.minutes is None else 60 * options.minutes)
    with only_reader(workspace.root):
        readings, asked = Readings(workspace.root), list[tuple[Choice, ReaderTally]]()

        def run(place: Workspace) -> ReadResult:
            if not asked:  # after a rejected push, only the storing is done again
                choice = choose_notes(place, readings, options, progress)
                reading = ReaderRun(place.vault, place.repos, readings, choice.chooser, reader)
                if choice.due:
                    reading.read(choice.due[: options.limit or None], deadline, progress)
                asked.append((choice, reading.tally))
            choice, tally = asked[0]
            outcome, unmarked = _store(place, readings, tally.read, mode, options.settle)
            outcome.warnings += choice.warnings
            left = [each.path for each in choice.due if each.path not in tally.read]
            report = _audit(place, readings, choice, tally.read, unmarked if options.lines_as_read else {})
            return ReadResult(tally, left, report, outcome)

        if not sync:
            return run(workspace)
        from stilltrue.actions.sync import run_synced

        return run_synced(workspace, run)


def _store(
    workspace: Workspace, readings: Readings, read: list[str], mode: Mode, settle: float
) -> tuple[Outcome, dict[str, Note]]:
    """Write the findings and the marks that follow from them. Only now is the vault's lock taken.

    It also returns those notes as they were before their marks. A repo that only stands in for a vault is
    left as it is, and its findings stay on this machine.
    """
    if workspace.is_stand_in:
        readings.save_findings([each._replace(local=each.local or PRIVATE) for each in readings.findings])
        return Outcome(), {}
    with locked(workspace) as writer:
        changes, own, affected = plan_findings(workspace.vault, readings.findings)
        readings.save_findings(own)
        vault = workspace.vault.after(contents(writer.write(changes)))
        paths = (affected | {each.note for each in own}.intersection(read)).intersection(vault.managed_paths)
        try:
            unmarked = {path: vault.note(path) for path in sorted(paths)}
            report = judge_notes(vault, workspace.repos, [*unmarked.values()])
            marks, problems = plan_notes(vault, workspace.repos, report.notes)
            writer.write(marks, settle)
            writer.outcome.problems += problems
        finally:
            if mode == "commit" and writer.outcome.written:
                writer.commit("stilltrue: store what the reader found")
        return writer.outcome, unmarked


def _audit(
    workspace: Workspace, readings: Readings, choice: Choice, read: list[str], earlier: dict[str, Note]
) -> AuditReport:
    workspace.reread_vault()
    vault = workspace.vault
    with_findings = {each.note for each in (*shared_findings(vault), *readings.findings)}
    paths = {*read, *with_findings.intersection(choice.asked)}.intersection(vault.audited_paths)
    return audit_report(workspace, [earlier.get(path) or vault.note(path) for path in sorted(paths)])
