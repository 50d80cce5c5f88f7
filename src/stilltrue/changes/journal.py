"""A migration under way, kept on disk so that the run after a killed one can finish or undo it."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from stilltrue.changes.plan import Change, Move, Plan
from stilltrue.errors import StilltrueError


class JournalEntry(NamedTuple):
    plan: Plan
    digests: dict[str, str]  # of each moved file that git tracks, by its old path, as the plan leaves it
    through_app: bool = False


class Journal:
    """One JSON document a line. Its file's name says whether every step has been made."""

    def __init__(self, folder: Path) -> None:
        self._writing, self._written = folder / "migration.writing", folder / "migration.written"

    @property
    def is_open(self) -> bool:
        return self._writing.exists() or self.is_written

    @property
    def is_written(self) -> bool:
        return self._written.exists()

    def open(self, entry: JournalEntry) -> None:
        draft = self._writing.with_suffix(".new")
        try:
            with draft.open("w", encoding="ascii") as file:
                print(json.dumps([entry.plan.message, entry.plan.moves, *entry[1:]]), file=file)
                for path, *contents in entry.plan.changes:
                    texts = [None if data is None else data.decode("latin-1") for data in contents]
                    print(json.dumps([path, *texts]), file=file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._writing)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise StilltrueError(
                f"{draft} could not be written: {error.strerror}. Fix that and run again."
            ) from error

    def read(self) -> JournalEntry:
        source = self._written if self.is_written else self._writing
        try:
            with source.open(encoding="ascii") as file:
                message, moves, digests, through_app = json.loads(next(file))
                changes = tuple(
                    Change(path, None if old is None else old.encode("latin-1"), new.encode("latin-1"))
                    for path, old, new in map(json.loads, file)
                )
            return JournalEntry(
                Plan(message, changes, tuple(Move(*move) for move in moves)), digests, through_app
            )
        except (ValueError, TypeError, AttributeError, StopIteration) as error:
            raise StilltrueError(
                f"A migration was interrupted, and its record {source} is damaged. "
                "See with `git status` what it had changed, put that right, and delete the record."
            ) from error

    def mark_written(self) -> None:
        if not self.is_written:
            self._writing.replace(self._written)

    def close(self) -> None:
        self._writing.unlink(missing_ok=True)
        self._written.unlink(missing_ok=True)
