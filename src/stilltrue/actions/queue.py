"""List the notes that wait for review."""

from typing import Any, NamedTuple

from stilltrue.errors import Problem, StilltrueError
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
    vault, past = workspace.vault, workspace.standpoint.past
    if past and backend == "obsidian":
        raise StilltrueError("Obsidian knows only today's vault. With --as-of, leave --backend out.")
    source = connect(workspace.root, "builtin" if past else backend)
    problems = [*vault.problems, *(note.problem for note in vault.managed_notes() if note.problem)]
    return Queue(review_queue(vault, source, project), problems, source)
