"""Tell how likely it is that anybody would correct a note, which decides how soon it is shown."""

from collections.abc import Iterable
from typing import NamedTuple

from stilltrue.note_history.days import NoteDays
from stilltrue.prose.work import looks_like_work
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault


class Upkeep(NamedTuple):
    """What a note shows of itself, whatever was answered for its folder."""

    looks_like_work: bool = False  # like a plan or a report
    revisions: int = 0  # as `NoteDays.revisions` counts them

    @property
    def rank(self) -> tuple[bool, int]:
        """The key that sorts first the notes that are kept up."""
        return self.looks_like_work, -self.revisions


def upkeep_of(vault: Vault, notes: Iterable[Note]) -> dict[str, Upkeep]:
    """That of each note, by its path."""
    days = NoteDays(vault)
    return {note.path: Upkeep(looks_like_work(note, vault), days.revisions(note.path)) for note in notes}
