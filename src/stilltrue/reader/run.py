"""One run of the reader over the notes that are due. It writes only to this machine's state."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from stilltrue.cache import cache_folder, digest
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.errors import Problem, StilltrueError
from stilltrue.progress import Progress
from stilltrue.prose.audit import audit_notes
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.model.finding import reader_folder
from stilltrue.reader.answer import check_answer
from stilltrue.reader.due import Chooser, DueNote, DueSection
from stilltrue.reader.keeping import after_reading
from stilltrue.reader.process import ReaderError
from stilltrue.reader.readers import NoteReader
from stilltrue.reader.readings import Readings
from stilltrue.reader.request import Requests
from stilltrue.reader.scratch import ScratchFolder
from stilltrue.reader.shown_code import is_document
from stilltrue.reader.subjects import Subject
from stilltrue.safe_files import PRIVATE, make_private_folder
from stilltrue.vault.vault import Vault

_MOST_FAILURES_IN_A_ROW = 3


@dataclass
class ReaderTally:
    read: list[str] = field(default_factory=list)  # paths
    records: list[str] = field(default_factory=list)  # those of them that the model takes for records
    failures: list[Problem] = field(default_factory=list)
    found: int = 0
    dropped: int = 0
    calls: int = 0
    cost: float | None = None
    is_stopped: bool = False  # by failures in a row

    def add_call(self, cost: float | None) -> None:
        self.calls += 1
        self.cost = self.cost if cost is None else (self.cost or 0) + cost


@contextmanager
def only_reader(root: Path) -> Iterator[None]:
    """Let one `read` of a vault run at a time on this machine, or both would pay for the same notes."""
    from filelock import FileLock, Timeout

    make_private_folder(reader_folder(root))
    lock = FileLock(reader_folder(root) / "lock", mode=PRIVATE)
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        raise StilltrueError(
            f"Another `stilltrue read` is reading {root}. Run again when it ends."
        ) from error
    try:
        yield
    finally:
        lock.release()


class ReaderRun:
    def __init__(
        self, vault: Vault, repos: Repos, readings: Readings, chooser: Chooser, reader: NoteReader
    ) -> None:
        self._vault, self._repos, self._readings, self._chooser = vault, repos, readings, chooser
        self._reader, self._requests = reader, Requests(vault, chooser, reader.room)
        self._scratch = ScratchFolder(
            cache_folder() / "scratch" / digest(str(vault.root), digits=16), self._is_excluded
        )
        self._around = repos.around(vault.root)
        self._prefix = vault.checkout.prefix if vault.checkout else ""
        self.tally = ReaderTally()

    def read(self, due: list[DueNote], deadline: float, progress: Progress) -> None:
        """Read these notes. No call starts after `deadline`, which is a time of the monotonic clock."""
        audit = audit_notes(self._vault, self._repos, [each.subject.note for each in due], progress=progress)
        doubts, in_a_row = {each.note.path: each.doubts for each in audit.notes}, 0
        self._scratch.clear()  # of a run that was killed
        try:
            for note in progress(due, "Reading with the model"):
                try:
                    for section in note.sections:
                        if time.monotonic() > deadline:
                            return
                        self._read_section(note.subject, section, doubts.get(note.path, []))
                        in_a_row = 0
                    self.tally.read.append(note.path)
                    self.tally.records += [note.path] * self._readings.is_record(note.path)
                except ReaderError as error:
                    self._readings.add_failure(note.path, str(error).rstrip("."))
                    self.tally.failures.append(
                        Problem(note.path, 1, f"the reader failed: {error}".rstrip("."))
                    )
                    in_a_row += 1
                    if in_a_row == _MOST_FAILURES_IN_A_ROW:
                        self.tally.is_stopped = True
                        return
        finally:
            self._scratch.clear()

    def _read_section(self, subject: Subject, due: DueSection, doubts: list[Doubt]) -> None:
        note, repos = subject
        request = self._requests.of(subject, due, doubts)
        with self._scratch.showing(repos) as folder:
            self._vault.cache.save()
            try:
                reply = self._reader.ask(request, folder)
            except ReaderError as error:
                self.tally.add_call(error.cost)
                raise
        self.tally.add_call(reply.cost)
        # The note may have been edited while the model thought. If it is gone, it may only have moved.
        today = Vault(self._vault.root, self._vault.cache, standpoint=self._vault.standpoint).note(note.path)
        own_file = f"{self._around.name}:{self._prefix}{note.path}" if self._around else ""
        answer = check_answer(reply.answer, note, note if today.problem else today, repos, own_file)
        readings = self._readings
        readings.save_findings(
            after_reading(self._vault, readings.findings, note, due.section, repos, answer)
        )
        commits = {repo.name: repo.revision.commit for repo in repos}
        readings.add(note.path, due.section, self._chooser.sections[note.path], commits, answer.is_record)
        self.tally.found += len(answer.findings)
        self.tally.dropped += answer.dropped

    def _is_excluded(self, repo: Repo, path: str) -> bool:
        """Tell whether a file of a repo is a note that the vault's settings exclude."""
        is_note = (
            self._around
            and repo.name == self._around.name
            and path.startswith(self._prefix)
            and is_document(path)
        )
        return bool(is_note) and self._vault.is_excluded(path.removeprefix(self._prefix))
