"""List the notes that wait for review."""

from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.errors import Problem, StilltrueError
from stilltrue.obsidian.connection import Backend, connect
from stilltrue.progress import Progress, no_progress
from stilltrue.review.queue import QueueEntry, review_queue
from stilltrue.workspace import Workspace

if TYPE_CHECKING:
    from stilltrue.review.causes import Cause


class Queue(NamedTuple):
    entries: list[QueueEntry]
    problems: list[Problem]  # a note that cannot be read may be stale, so a short queue must not hide it
    backend: Backend

    def as_json(self) -> dict[str, Any]:
        return {
            "backend": self.backend.name,
            "notes": [entry.as_json() for entry in self.entries],
            "problems": [problem._asdict() for problem in self.problems],
        }


def list_queue(workspace: Workspace, project: str | None, backend: str = "builtin") -> Queue:
    vault, past = workspace.vault, workspace.standpoint.past
    if past and backend == "obsidian":
        raise StilltrueError("Obsidian knows only today's vault. With --as-of, leave --backend out.")
    source = connect(workspace.root, "builtin" if past else backend)
    problems = [*vault.problems, *(note.problem for note in vault.managed_notes() if note.problem)]
    return Queue(review_queue(vault, source, project), problems, source)


class CauseGroup(NamedTuple):
    cause: "Cause | None"  # None for the notes that no known commit made stale
    entries: list[QueueEntry]

    def as_json(self) -> dict[str, Any]:
        cause = self.cause._asdict() if self.cause else dict.fromkeys(("repo", "commit", "date", "subject"))
        return {**cause, "notes": [entry.path for entry in self.entries]}


def group_by_commit(
    workspace: Workspace, entries: list[QueueEntry], progress: Progress = no_progress
) -> list[CauseGroup]:
    """By the tier of their best note, and then the widest first. A note is under each of its causes."""
    from stilltrue.review.causes import notes_by_cause
    from stilltrue.review.judging import judge_notes

    vault, repos, by_path = workspace.vault, workspace.repos, {entry.path: entry for entry in entries}
    report = judge_notes(vault, repos, [*map(vault.note, by_path)], progress=progress)
    causes = notes_by_cause(progress(report.notes, "Finding causes"), repos)
    groups = [
        CauseGroup(cause, [by_path[each.note.path] for each in notes]) for cause, notes in causes.items()
    ]
    groups.sort(key=lambda group: (group.entries[0].tier, -len(group.entries)))
    caused = {entry for group in groups for entry in group.entries}
    others = [entry for entry in entries if entry not in caused]
    return [*groups, *([CauseGroup(None, others)] if others else [])]
