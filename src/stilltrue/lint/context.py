"""What the rules look at, read once for all of them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from stilltrue.cache import digest
from stilltrue.prose.citations import citations_in
from stilltrue.prose.text.history import is_history
from stilltrue.prose.text.records import is_record
from stilltrue.twins.groups import TwinGroup, twin_groups
from stilltrue.vault.links.relations import Relation, relations
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.links.succession import Succession
from stilltrue.vault.note import RETIRED_STATUSES, Note, known_statuses, known_types
from stilltrue.vault.project_tags import ProjectTags
from stilltrue.vault.projects import Projects
from stilltrue.vault.readings import remembered_each
from stilltrue.vault.vault import Vault

T = TypeVar("T")


def survey_key(what: str, note: Note) -> str:
    return digest(what, note.data)


def relation_rows(note: Note) -> list[tuple[Any, ...]]:
    return list(map(tuple, relations(note)))


class LintContext:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.notes = [note for note in vault.managed_notes() if not note.problem]
        self.types, self.statuses = known_types(vault.config), known_statuses(vault.config)

    @cached_property
    def current(self) -> list[Note]:
        """The notes that claim to be true today: not retired, and no log, handover or daily note."""
        return [note for note in self.notes if note.status not in RETIRED_STATUSES and not is_history(note)]

    @cached_property
    def projects(self) -> Projects:
        return Projects(self.notes)

    @cached_property
    def project_tags(self) -> ProjectTags:
        return ProjectTags(self.notes)

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.vault.files)

    @cached_property
    def relations(self) -> dict[str, list[Relation]]:
        rows = self._remembered("relations", self.notes, relation_rows)
        return {path: list(map(Relation._make, found)) for path, found in rows.items()}

    @cached_property
    def citing_lines(self) -> dict[str, list[int]]:
        """For each living note with no anchors, the line of each of its references to a line of code."""
        notes = [note for note in self.current if not (note.get("code_refs") or is_record(note, self.vault))]
        found = citations_in(notes, self.vault.cache)
        return {path: [each.line for each in cited if each.ranges] for path, cited in found.items()}

    @cached_property
    def succession(self) -> Succession:
        return Succession(self.relations, self.resolver)

    @cached_property
    def twin_groups(self) -> list[TwinGroup]:
        return twin_groups(self.vault)

    def _remembered(self, what: str, notes: list[Note], read: Callable[[Note], T]) -> dict[str, T]:
        keys = {note.path: survey_key(what, note) for note in notes}
        return remembered_each(self.vault.cache, keys, lambda path: read(self.vault.note(path)))
