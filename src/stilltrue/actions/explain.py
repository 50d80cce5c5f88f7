"""Tell why the sentences of some notes were doubted or let pass."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from stilltrue.masking import masked
from stilltrue.progress import Progress
from stilltrue.prose.explain import ExplainedMention, explain_notes
from stilltrue.prose.note_fixes import plan_cue
from stilltrue.prose.text.records import note_kind
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault
from stilltrue.workspace import Workspace


class ExplainedNote(NamedTuple):
    path: str
    reason: str  # why it is living or a record
    mentions: list[ExplainedMention]

    def as_json(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "reason": self.reason,
            "mentions": [each._asdict() for each in self.mentions],
        }


def explain_named(workspace: Workspace, names: Sequence[str], progress: Progress) -> list[ExplainedNote]:
    """Explain the notes with these names, records too."""
    vault = workspace.vault
    readable = [note for note in vault.find_notes(names) if not note.problem]
    found = explain_notes(vault, workspace.repos, readable, progress)
    return [
        ExplainedNote(
            note.path,
            _what_it_is(note, vault),
            [each._replace(text=masked(each.text)) for each in found[note.path]],
        )
        for note in readable
    ]


def _what_it_is(note: Note, vault: Vault) -> str:
    kind, cue = note_kind(note, vault), plan_cue(note, vault)
    return kind.reason + (f" It gets no fixes, because {cue.reason}." if cue and not kind.is_record else "")
