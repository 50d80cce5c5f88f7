"""What the rules look at, read once for all of them."""

from functools import cached_property

from stilltrue.cache import digest
from stilltrue.vault.citations import citations, is_history
from stilltrue.vault.links import reader_revision
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.vault.projects import Projects
from stilltrue.vault.relations import Relation, relations
from stilltrue.vault.resolver import Resolver
from stilltrue.vault.succession import Succession
from stilltrue.vault.vault import Vault


class Survey:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.notes = [note for note in vault.managed_notes() if not note.problem]

    @cached_property
    def current(self) -> list[Note]:
        """The notes that claim to be true today: not retired, and no log, handover or daily note."""
        return [note for note in self.notes if note.status not in RETIRED_STATUSES and not is_history(note)]

    @cached_property
    def projects(self) -> Projects:
        return Projects(self.notes)

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.vault.files)

    @cached_property
    def relations(self) -> dict[str, list[Relation]]:
        return {note.path: list(map(Relation._make, self._relation_rows(note))) for note in self.notes}

    def _relation_rows(self, note: Note) -> list[tuple[object, ...]]:
        key = digest("relations", reader_revision(), note.data)
        return self.vault.cache.remember(key, lambda: list(map(tuple, relations(note))))

    def citing_lines(self, note: Note) -> list[int]:
        """For each reference to a line of code, the line of the note that makes it."""
        key = digest("citing lines", reader_revision(), note.data)
        return self.vault.cache.remember(
            key, lambda: [cited.line for cited in citations(note) if cited.ranges]
        )

    @cached_property
    def succession(self) -> Succession:
        return Succession(self.relations, self.resolver)


def key_line(note: Note, name: str) -> int:
    """The line of a top-level property, or 1. `Note.line` parses the YAML again, so it is the last resort."""
    key = note.key(name)
    if key not in note.properties:
        return 1
    at = note.text.find(f"\n{key}:", note.block.start - 1, note.block.end)
    return note.text.count("\n", 0, at) + 2 if at >= 0 else note.line(key)
