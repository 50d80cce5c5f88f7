"""Choosing the notes that `migrate refs` reads."""

from collections.abc import Sequence
from typing import NamedTuple

from stilltrue.forking import forked_map
from stilltrue.migrate.migration import Skipped
from stilltrue.prose.citations import Citation, citations
from stilltrue.prose.text.history import is_history
from stilltrue.vault.note import CONFLICTED, RETIRED_STATUSES, Note, conflict_line
from stilltrue.vault.projects import Projects
from stilltrue.vault.vault import Vault

LEFT_OUT = {
    "history": "logs, handovers and daily notes are history. --include-history takes them",
    "anchored": "a note that has `code_refs` is done. --include-anchored takes it",
    "retired": "deprecated, superseded and archived notes are not checked",
}


class Selection(NamedTuple):
    """The notes to migrate, with their citations."""

    cited: dict[str, list[Citation]]  # by the note's path
    left_out: list[dict[str, str]]  # notes that cite code, each with a key of LEFT_OUT
    skipped: list[Skipped]  # those that must not be written


def select(
    vault: Vault, projects: Projects, wanted: Sequence[str], include_history: bool, include_anchored: bool
) -> Selection:
    selection = Selection({}, [], [])
    chosen = {note.path for name in wanted for note in projects.members(name)}
    notes = [note for note in vault.managed_notes() if not wanted or note.path in chosen]
    found = forked_map(lambda note: list(map(tuple, citations(note))), notes, least_share=100)
    for note, rows in zip(notes, found, strict=True):
        cited = list(map(Citation._make, rows))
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


def _why_left_out(note: Note, include_history: bool, include_anchored: bool) -> str | None:
    if note.status in RETIRED_STATUSES:
        return "retired"
    if not include_history and is_history(note):
        return "history"
    return "anchored" if note.get("code_refs") and not include_anchored else None
