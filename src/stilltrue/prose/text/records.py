"""Tell a record, which is about a moment, from a living note, which is about the present."""

import re
import zlib
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.prose.cues import records as cues
from stilltrue.prose.cues.cue import Cue
from stilltrue.prose.text.history import log_cue
from stilltrue.prose.text.opening import finished_cue, retired_cue
from stilltrue.vault.documents import is_instruction
from stilltrue.vault.note import RETIRED_STATUSES, Note, parse_note
from stilltrue.vault.vault import Vault, is_listed

_PROJECT_FOLDER = regex(r"(^|/)projects/(?!archived?/)[^/]+/")
_YES_OR_NO = ("true", "yes", "false", "no")
_OF_LIVING_NOTES = (cues.LIVING_TYPE, cues.DECISION_PATH)


class NoteKind(NamedTuple):
    is_record: bool
    because: str
    cue: Cue | None = None  # None where the user has said it, or nothing does

    @property
    def reason(self) -> str:
        """Why the note is living or a record, as a sentence for users."""
        return f"It is {'a record' if self.is_record else 'a living note'} because {self.because}."


def is_record(note: Note, vault: Vault) -> bool:
    return note_kind(note, vault).is_record


def is_record_as_read(note: Note, vault: Vault) -> bool:
    """The same, cached by the note's bytes. So it is not for a note whose properties were set in memory."""
    return cached_answer("records", lambda each: is_record(each, vault), note, vault)


def are_records(notes: Iterable[Note], vault: Vault) -> dict[str, bool]:
    """The same for many notes, by their paths."""
    return {note.path: is_record_as_read(note, vault) for note in notes}


def cached_answer(name: str, question: Callable[[Note], object], note: Note, vault: Vault) -> bool:
    """A yes or no about a note as it was read, kept while it and the lists of records stay the same."""
    settings = repr((vault.config.records, vault.config.living))
    known: dict[tuple[str, int], bool] = vault.cache.table(digest(name, str(vault.root), settings))
    if (key := (note.path, zlib.crc32(note.data))) not in known:
        known[key] = bool(question(note))
    return known[key]


def note_kind(note: Note, vault: Vault) -> NoteKind:
    """Whether the note is a record, and why. A retired note is one whatever else it says."""
    if note.status in RETIRED_STATUSES:
        return NoteKind(True, f"its status is `{note.status}`")
    if (said := note.word("record").lower()) in _YES_OR_NO:
        return NoteKind(said in ("true", "yes"), f"it has `record: {said}`")
    records, living = (_longest(note.path, each) for each in (vault.config.records, vault.config.living))
    if len(records) > len(living):
        return NoteKind(True, "`records` in the vault's settings lists it")
    if not living and cues.TEST_DATA.pattern.search(note.path.rpartition(".")[0].replace("_", "")):
        return NoteKind(True, cues.TEST_DATA.meaning, cues.TEST_DATA)
    if is_instruction(note.path):
        return NoteKind(False, "agents take their instructions from it")
    if living and _overrules_cues(note.path, living):
        return NoteKind(False, "`living` in the vault's settings lists it")
    if cue := _property_cue(note) or log_cue(note) or _path_or_opening_cue(note):
        return NoteKind(cue not in _OF_LIVING_NOTES, cue.meaning, cue)
    return NoteKind(False, "nothing in its properties, path or first lines says that it is a record")


def is_undeclared(note: Note, vault: Vault) -> bool:
    """Whether neither the note nor the settings say if it is a record, so that we have to guess."""
    is_in_settings = is_listed(note.path, vault.config.records + vault.config.living)
    return not is_in_settings and note.word("record").lower() not in _YES_OR_NO


def _longest(path: str, patterns: tuple[str, ...]) -> str:
    return max((each for each in patterns if is_listed(path, (each,))), key=len, default="")


def _overrules_cues(path: str, living: str) -> bool:
    """Whether the pattern names the note itself, or a folder that we would take for one of records.

    A yes to `docs/` must not bring its changelog and its `plans/` to life.
    """
    folders = accumulate(path.split("/")[:-1], "{}/{}".format)
    named = next((folder for folder in folders if is_listed(folder, (living,))), None)
    if named is None:
        return True
    return _path_or_opening_cue(parse_note(f"{named}/note.md", b"")) not in (None, cues.DECISION_PATH)


def _property_cue(note: Note) -> Cue | None:
    status = note.word("stale_from").lower() if note.status == "stale" else note.status
    tried = ((cues.LIVING_TYPE, note.type), (cues.FINISHED_STATUS, status), (cues.RECORD_TYPE, note.type))
    return next((cue for cue, word in tried if word and cue.pattern.fullmatch(word)), None)


def _path_or_opening_cue(note: Note) -> Cue | None:
    """The first cue that the path or the first lines have. A decision outlasts its date and its status."""
    parts = re.sub(r"[ _.-]+", "-", folded(note.path.rpartition(".")[0])).split("/")
    is_dated = cues.DATED_PATH.pattern.search
    path = "/".join(part if is_dated(part) else re.sub(r"^-|^\d+-", "", part) for part in parts)
    *folders, name = _PROJECT_FOLDER.sub(r"\1", path).split("/")
    if any(cues.RECORD_FOLDER.pattern.fullmatch(each) for each in folders if each != folded(note.project)):
        return cues.RECORD_FOLDER
    *numbered, numbered_name = _PROJECT_FOLDER.sub(r"\1", "/".join(parts)).split("/")
    if cues.RELEASE_NAME.pattern.fullmatch(numbered_name):
        return cues.RELEASE_NAME
    if any(cues.RELEASE_FOLDER.pattern.fullmatch(each) for each in numbered if each != folded(note.project)):
        return cues.RELEASE_FOLDER
    if cue := retired_cue(note):
        return cue
    if cues.DECISION_PATH.pattern.search(path):
        return cues.DECISION_PATH
    if note.get("date") and any(map(cues.SOLUTION_FOLDER.pattern.fullmatch, folders)):
        return cues.SOLUTION_FOLDER
    if cue := finished_cue(note):
        return cue
    if is_dated("/".join([*folders, name])):
        return cues.DATED_PATH
    if cues.RECORD_NAME.pattern.fullmatch(name):
        return cues.RECORD_NAME
    return cues.TICKET_NAME if cues.TICKET_NAME.pattern.match(note.name) else None
