"""List the notes that wait for review."""

from typing import Any, NamedTuple

from stilltrue.errors import Problem
from stilltrue.obsidian.connection import Backend, connect
from stilltrue.review.queue import Entry, review_queue
from stilltrue.workspace import Workspace


class Queue(NamedTuple):
    entries: list[Entry]
    problems: list[Problem]  # a note that cannot be read may be stale, so a short queue must not hide it
    backend: Backend

    def as_json(self) -> dict[str, Any]:
        return {
            "backend": self.backend.name,
            "notes": [entry._asdict() for entry in self.entries],
            "problems": [problem._asdict() for problem in self.problems],
        }


def list_queue(workspace: Workspace, project: str | None, backend: str = "builtin") -> Queue:
    vault, source = workspace.vault, connect(workspace.root, backend)
    problems = [*vault.problems, *(note.problem for note in vault.managed_notes() if note.problem)]
    return Queue(review_queue(vault, source, project), problems, source)
