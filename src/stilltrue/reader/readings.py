"""What this machine has read: for each note, which lines at which commits. It is no cache."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.prose.model.finding import ModelFinding, findings_text, local_findings, reader_folder
from stilltrue.reader.sections import Section, line_key
from stilltrue.safe_files import replace_file


class Reading(NamedTuple):
    commits: dict[str, str]  # by the repo's name
    lines: set[str]  # their keys
    is_record: bool  # as the model sees it


class NoteReadings(NamedTuple):
    readings: list[Reading]  # the oldest first
    failures: int = 0  # since the last one that succeeded


class Readings:
    """One small file a note, so that a reading is safe as soon as it ends."""

    def __init__(self, root: Path) -> None:
        self._folder = reader_folder(root)
        self.findings = local_findings(root)
        self._notes: dict[str, NoteReadings] = {}
        for file in self._folder.glob("notes/*.json"):
            with suppress(OSError, ValueError, LookupError, TypeError):  # a damaged one is unread
                stored = json.loads(file.read_bytes())
                readings = [
                    Reading(dict(at), set(lines), bool(record)) for at, lines, record in stored["readings"]
                ]
                self._notes[stored["path"]] = NoteReadings(readings, int(stored["failures"]))

    def of(self, path: str) -> NoteReadings:
        return self._notes.get(path, NoteReadings([]))

    def is_record(self, path: str) -> bool:
        """Tell whether the model took all that it has read of a note for a record."""
        return {each.is_record for each in self.of(path).readings} == {True}

    def follow_moves(self, sections: dict[str, list[Section]], present: Collection[str]) -> None:
        """Give an unread note the readings of a note that is gone, if most of their lines are the same."""
        gone = [self._notes[path] for path in self._notes.keys() - present]
        seen = [{key for reading in each.readings for key in reading.lines} for each in gone]
        for path in sections.keys() - self._notes.keys() if gone else ():
            keys = {line_key(line) for section in sections[path] for line in section.lines}
            for old, lines in zip(gone, seen, strict=True):
                if len(keys & lines) > len(keys | lines) * 0.6:
                    self._notes[path] = old

    def add(
        self, path: str, section: Section, others: list[Section], commits: dict[str, str], is_record: bool
    ) -> None:
        """Record that one section was read. `others` are all the note's sections."""
        elsewhere = {line_key(line) for each in others if each != section for line in each.lines}
        earlier = [each._replace(lines=each.lines & elsewhere) for each in self.of(path).readings]
        new = Reading(commits, set(map(line_key, section.lines)), is_record)
        self._save(path, NoteReadings([*(each for each in earlier if each.lines), new]))
        (self._folder / "failure").unlink(missing_ok=True)

    def last_failure(self) -> str:
        """Return why the reader's last call failed, or nothing if it succeeded."""
        file = self._folder / "failure"
        return file.read_text("utf-8", "replace") if file.is_file() else ""

    def add_failure(self, path: str, cause: str) -> None:
        replace_file(self._folder / "failure", cause.encode(errors="replace"), private=True)
        self._save(path, self.of(path)._replace(failures=self.of(path).failures + 1))

    def save_findings(self, findings: list[ModelFinding]) -> None:
        self.findings = findings
        replace_file(self._folder / "findings.jsonl", findings_text(findings), private=True)

    def _save(self, path: str, note: NoteReadings) -> None:
        self._notes[path] = note
        readings = [(each.commits, sorted(each.lines), each.is_record) for each in note.readings]
        text = json.dumps({"path": path, "readings": readings, "failures": note.failures})
        replace_file(self._folder / "notes" / f"{digest(path, digits=16)}.json", text.encode(), private=True)
