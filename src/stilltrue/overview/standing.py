"""Where each note stands: what its marks say, and what the code says of it today."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import Problem
from stilltrue.overview.groups import Groups
from stilltrue.progress import Progress
from stilltrue.prose.answers import HistoryQuestions
from stilltrue.prose.audit import AuditedNote, audit_notes
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.mention_index import naming_code
from stilltrue.review.causes import Cause, causes_of
from stilltrue.review.judging import judge_notes
from stilltrue.review.marks import JudgedNote
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

STALE, DOUBTED, SOUND = "stale", "doubted", "sound"
UNCHECKED, UNWATCHED, RECORD = "unchecked", "unwatched", "record"
STATES = (STALE, DOUBTED, SOUND, UNCHECKED, UNWATCHED, RECORD)


class Standing(NamedTuple):
    note: Note
    project: str
    judged: JudgedNote | None  # None where it cannot be read
    audited: AuditedNote | None  # nor is a record's prose read
    is_record: bool
    is_watched: bool  # an anchor watches code, or `prose` is on and a mention resolves

    @property
    def doubts(self) -> list[Doubt]:
        return self.audited.firm if self.audited else []

    def causes(self, repos: Repos) -> set[Cause]:
        return set(causes_of(self.judged.failing if self.judged else (), self.doubts, repos))

    @property
    def state(self) -> str:
        """`doubted` is a note that is not marked, though an anchor fails or a firm doubt stands."""
        if self.note.status == STALE:
            return STALE
        if self.doubts or (self.judged and self.judged.failing):
            return DOUBTED
        if self.is_record:
            return RECORD
        if not self.judged or not all(finding.holds for finding in self.judged.findings):
            return UNCHECKED
        if self.audited and self.audited.unchecked:
            return UNCHECKED
        return SOUND if self.is_watched else UNWATCHED


class Standings(NamedTuple):
    notes: list[Standing]
    groups: Groups
    problems: list[Problem]
    warnings: list[str]


def read_standings(vault: Vault, repos: Repos, progress: Progress, every_mention: bool = False) -> Standings:
    """Where `every_mention` of the living notes will be asked for, it is less work to resolve them here."""
    notes, questions = vault.managed_notes(), HistoryQuestions(vault, repos)
    audit = audit_notes(vault, repos, progress=progress, questions=questions)
    report = judge_notes(vault, repos, progress=progress, audit=audit)
    judged = {each.note.path: each for each in report.notes}
    audited = {each.note.path: each for each in audit.notes}
    watched = {each.note.path for each in report.notes if each.is_watched or each.prose.doubts}
    if vault.config.prose:
        others = {each.note.path for each in audit.notes if each.mentions} - watched
        asked = [note for note in notes if note.path in (audited if every_mention else others)]
        watched |= others & naming_code(questions, asked, progress, every_mention)
    groups = Groups(notes, [each.note for each in audit.notes])
    standings = [
        Standing(
            note,
            groups.of(note),
            judged.get(note.path),
            audited.get(note.path),
            is_record=note.path not in audited and not note.problem,
            is_watched=note.path in watched,
        )
        for note in notes
    ]
    warnings = [*audit.warnings, *filter(None, [report.coverage.unread])]
    return Standings(standings, groups, report.problems, warnings)


class Tally(NamedTuple):
    notes: int
    living: int
    records: int
    watched: int  # of the living
    stale: int
    doubted: int
    sound: int
    unchecked: int
    unwatched: int

    @classmethod
    def of(cls, notes: Sequence[Standing]) -> "Tally":
        living, states = [each for each in notes if not each.is_record], Counter(each.state for each in notes)
        watched = sum(each.is_watched for each in living)
        counts = (states[state] for state in STATES if state != RECORD)
        return cls(len(notes), len(living), len(notes) - len(living), watched, *counts)
