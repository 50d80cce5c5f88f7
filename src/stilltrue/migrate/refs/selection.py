"""Which notes `migrate refs` reads."""

from collections.abc import Sequence
from typing import NamedTuple

from stilltrue.errors import StilltrueError
from stilltrue.migrate.migration import Skipped
from stilltrue.prose.citations import Citation, citations, is_history
from stilltrue.vault.note import CONFLICTED, RETIRED_STATUSES, Note, conflict_line
from stilltrue.vault.projects import Projects, project_key
from stilltrue.vault.vault import Vault
from stilltrue.wording import listed

LEFT_OUT = {
    "history": "logs, handovers and daily notes are history. --include-history takes them",
    "anchored": "a note that has `code_refs` is done. --include-anchored takes it",
    "retired": "deprecated, superseded and archived notes are not checked",
}


class Selection(NamedTuple):
    cited: dict[str, list[Citation]]  # by the note's path
    left_out: list[dict[str, str]]  # notes that cite code, each with a key of LEFT_OUT
    skipped: list[Skipped]  # those that must not be written


def select(
    vault: Vault, projects: Projects, wanted: Sequence[str], include_history: bool, include_anchored: bool
) -> Selection:
    selection = Selection({}, [], [])
    for note in _of_projects(vault.managed_notes(), projects, wanted):
        cited = citations(note)
        if note.problem and (cited or not note.text):
            selection.skipped.append(Skipped(*note.problem))
        elif not cited:
            continue
        elif reason := _why_left_out(note, include_history, include_anchored):
            selection.left_out.append({"path": note.path, "reason": reason})
        elif line := conflict_line(note.text):
            selection.skipped.append(Skipped(note.path, line, CONFLICTED))
        else:
            selection.cited[note.path] = cited
    return selection


def _of_projects(notes: list[Note], projects: Projects, wanted: Sequence[str]) -> list[Note]:
    if not wanted:
        return notes
    chosen: set[str] = set()
    for name in wanted:
        members = {note.path for note in notes if project_key(name) in _project_keys(note, projects)}
        if not members:
            known = sorted({*filter(None, map(projects.of, notes))})
            choice = f"Give one of:{listed(known, 50)}" if known else "Give the name of a folder."
            raise StilltrueError(f"No note belongs to a project `{name}`. {choice}")
        chosen |= members
    return [note for note in notes if note.path in chosen]


def _project_keys(note: Note, projects: Projects) -> set[str]:
    """A note of no project goes by its repo and its folders."""
    project = projects.of(note)
    names = [project] if project else [note.word("repo"), *note.path.split("/")[:-1]]
    return {*map(project_key, names)} - {""}


def _why_left_out(note: Note, include_history: bool, include_anchored: bool) -> str | None:
    if note.status in RETIRED_STATUSES:
        return "retired"
    if not include_history and is_history(note):
        return "history"
    return "anchored" if note.get("code_refs") and not include_anchored else None
