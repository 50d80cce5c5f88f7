"""Choose the notes that need reading, and their order."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.codebase.repos.repo import Repo
from stilltrue.index.notes import open_index
from stilltrue.progress import Progress
from stilltrue.prose.model.finding import PRIVATE, ModelFinding, shared_findings
from stilltrue.prose.model.places import NoteLines, by_note
from stilltrue.prose.text.records import is_undeclared
from stilltrue.reader.code_changes import CodeChanges
from stilltrue.reader.readings import Reading, Readings
from stilltrue.reader.sections import Section, line_key, sections_of
from stilltrue.reader.shown_code import ShownCode
from stilltrue.reader.subjects import Subject
from stilltrue.reader.terms import NAME, note_terms
from stilltrue.vault.vault import Vault
from stilltrue.wording import some

UNREAD = "it was never read"
# The score at which changes bear on a section: the sum of the squares of the shared terms' weights, so that
# one rare name outweighs many chance words. docs/figures.md has what this finds and costs.
_ENOUGH = 0.6
_NEW_CHARACTERS = 400  # fewer are a correction, which is not worth a call
_FEW_NOTES = 50  # in a smaller vault, a term that all notes have may still be a rare one


class DueSection(NamedTuple):
    section: Section
    reading: Reading | None  # the last one
    score: float
    why: str


class DueNote(NamedTuple):
    subject: Subject
    sections: list[DueSection]

    @property
    def path(self) -> str:
        return self.subject.note.path

    @property
    def why(self) -> str:
        return max(self.sections, key=lambda each: each.score).why


class Chooser:
    """Weighs the changes to the code against the notes. A term counts for less the more notes have it."""

    def __init__(self, vault: Vault, readings: Readings, subjects: Sequence[Subject]) -> None:
        """`subjects` are all that could be read, also when only some are asked about."""
        self._vault, self._readings = vault, readings
        self.sections = {each.note.path: sections_of(each.note) for each in subjects}
        readings.follow_moves(self.sections, set(vault.audited_paths))

    def due(self, subjects: Sequence[Subject], again: bool, progress: Progress) -> list[DueNote]:
        due = []
        for subject in progress(subjects, "Choosing notes"):
            judged = (self._judge(subject, section) for section in self.sections[subject.note.path])
            sections = [
                each if each.why else each._replace(why="--again asks for it")
                for each in judged
                if each.why or again
            ]
            due += [DueNote(subject, sections)] if sections else []
        return due

    def in_order(self, due: list[DueNote]) -> list[DueNote]:
        """Put first the notes that changes bear on most, and that most others link to.

        One that failed last time comes last, so that it cannot use up every night.
        """
        if len(due) < 2:
            return due
        index = open_index(self._vault)

        def rank(note: DueNote) -> tuple[int, float, str]:
            linking = {link.source for link in index.links_to(note.path)}
            score = math.log1p(max(each.score for each in note.sections)) * math.log(3 + len(linking))
            return self._readings.of(note.path).failures, -score, note.path

        return sorted(due, key=rank)

    def terms(self, section: Section) -> set[str]:
        text = f"{section.anchors}\n{section.text}"
        return set(
            self._vault.cache.remember(digest("terms", text), lambda: " ".join(note_terms(text))).split()
        )

    def rarity(self, term: str) -> float:
        """Return 1 for a term of one note, and less for one that many have."""
        most = max(_FEW_NOTES, len(self.sections))
        return max(0.0, 1 - math.log(max(1, self._notes_with[term])) / math.log(most + 1))

    @cached_property
    def _notes_with(self) -> Counter[str]:
        counts = Counter[str]()
        for sections in self.sections.values():
            counts.update(set().union(*map(self.terms, sections)))
        return counts

    def _judge(self, subject: Subject, section: Section) -> DueSection:
        readings = self._readings.of(subject.note.path).readings
        if not readings:
            return DueSection(section, None, _ENOUGH * (1 if subject.names_code else 0.1), UNREAD)
        keys = {line_key(line): len(line) for line in section.lines}
        # A line such as a fence's stands in many sections, so the reading with most of the text counts.
        reading = max(reversed(readings), key=lambda each: sum(keys[key] for key in each.lines & keys.keys()))
        unseen = keys.keys() - set().union(*(each.lines for each in readings))
        if unseen and self._new_characters(subject, section, unseen) >= _NEW_CHARACTERS:
            return DueSection(section, None, _ENOUGH, "it has text that was never read")
        if reading.is_record and is_undeclared(subject.note, self._vault):
            return DueSection(section, reading, 0, "")
        score, why = max(self._bearing(subject, section, repo, reading) for repo in subject.repos)
        return DueSection(section, reading, score, why)

    def _new_characters(self, subject: Subject, section: Section, unseen: set[str]) -> int:
        """Count the text that was never read. A line that took the reader's own fix is not new."""
        own = (each for each in self._readings.findings if each.note == subject.note.path)
        fixes = {each.replacement for each in own if each.replacement}
        lines = {line for line in section.lines if line_key(line) in unseen}
        return sum(len(line) for line in lines if not any(fix in line for fix in fixes))

    def _bearing(self, subject: Subject, section: Section, repo: Repo, reading: Reading) -> tuple[float, str]:
        base = reading.commits.get(repo.name)
        changed = repo.derived(CodeChanges).terms_since(base) if base else None
        if changed is None:
            return _ENOUGH, f"it was not read against a commit that this clone of {repo.name} has"
        if base == repo.revision.commit:
            return 0, ""
        if self._has_lost_proof(subject, section, repo, str(base)):
            return _ENOUGH, f"the evidence of a finding has left {repo.name}"
        weights = {
            term: (changed[term] * self.rarity(term)) ** 2 for term in changed.keys() & self.terms(section)
        }
        if (score := sum(weights.values())) < _ENOUGH:
            return score, ""
        telling = sorted(weights, key=lambda term: (-weights[term], term))
        shared = some([f"{term}`" if term[0] == NAME else term for term in telling], 3)
        return score, f"changes to {repo.name} share {shared} with it"

    def _has_lost_proof(self, subject: Subject, section: Section, repo: Repo, base: str) -> bool:
        for finding in self._findings.get(subject.note.path, ()):
            then = repo.at(base)
            if finding.repo != repo.name or not finding.path or not then:
                continue
            places = NoteLines(subject.note).places_of(finding)
            is_here = any(section.first <= place.line <= section.last for place in places)
            has_changed = is_here and then.entry(finding.path) != repo.judged.entry(finding.path)
            if has_changed and not repo.derived(ShownCode).still_proves(finding):
                return True
        return False

    @cached_property
    def _findings(self) -> dict[str, list[ModelFinding]]:
        own = [each for each in self._readings.findings if each.local == PRIVATE]
        return by_note(self._vault, [*shared_findings(self._vault), *own])
