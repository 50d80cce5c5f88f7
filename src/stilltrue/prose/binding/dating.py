"""When each reference was written: by the vault's history, else by the note's own dates."""

from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from stilltrue.errors import Problem, TextError
from stilltrue.patterns import regex
from stilltrue.prose.binding.note_log import NoteLog, Origin
from stilltrue.prose.citations import Citation
from stilltrue.vault.dates import read_date
from stilltrue.vault.note import Note, parse_note
from stilltrue.vault.vault import Vault

_DAY_IN_A_NAME = regex(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")


class Moment(NamedTuple):
    """With neither a time nor days, nothing tells when the reference was written."""

    source: str  # "commit", "import", "uncommitted", "note" or "unknown"
    time: int | None = None
    commit: str | None = None  # of the checkout around the vault
    days: tuple[date, ...] = ()  # instead of a time: any of these, the likeliest first

    @property
    def span(self) -> tuple[int, int] | None:
        """The earliest and the latest time that it may be."""
        if self.time is not None:
            return self.time, self.time
        if not self.days:
            return None
        ends = (
            datetime.combine(min(self.days), time.min, UTC),
            datetime.combine(max(self.days), time.max, UTC),
        )
        return int(ends[0].timestamp()), int(ends[1].timestamp())

    @property
    def day(self) -> date | None:
        return _day_of(self.time) if self.time is not None else next(iter(self.days), None)


def moments_of(vault: Vault, log: NoteLog | None, note: Note, cited: list[Citation]) -> list[Moment]:
    if origins := log and log.origins(note, cited):
        by_origin = {origin: _moment(vault, note, origin) for origin in set(origins)}
        return [by_origin[origin] for origin in origins]
    days = _own_days(note)
    return [Moment("note" if days else "unknown", days=days)] * len(cited)


def _moment(vault: Vault, note: Note, origin: Origin) -> Moment:
    commit = origin.commit
    if commit is None:
        return Moment("uncommitted", int(datetime.now(UTC).timestamp()))
    if not origin.is_imported:
        return Moment("commit", commit.authored, commit.id)
    then = note if origin.data == note.data else parse_note(note.path, origin.data, vault.cache)
    imported = _day_of(commit.authored)
    # A date that was added or corrected since counts too: the plan asks for just that.
    days = tuple(dict.fromkeys(min(day, imported) for day in _own_days(then) or _own_days(note)))
    if not days and unreadable_date(note):
        return Moment("unknown")
    if days and days != (imported,):
        return Moment("note", days=days)
    return Moment("commit" if days else "import", commit.authored, commit.id)


def unreadable_date(note: Note) -> Problem | None:
    """Why a note that means to give its date gives none."""
    try:
        for key in () if _own_days(note) else ("date", "created", "updated", "modified"):
            note.date(key)
    except TextError as error:
        return error.at(note.path)
    return None


def _own_days(note: Note) -> tuple[date, ...]:
    """A line may date from the note's first day or from its last edit."""
    days = [_property(note, "updated") or _property(note, "modified")]
    days.append(_property(note, "date") or _property(note, "created") or _day_in_name(note))
    # `verified` says only that the line is no younger.
    return tuple(dict.fromkeys(filter(None, days if any(days) else [_property(note, "verified")])))


def _property(note: Note, key: str) -> date | None:
    with suppress(TextError):
        return note.date(key)
    return None


def _day_in_name(note: Note) -> date | None:
    with suppress(ValueError):
        return read_date(found[0]) if (found := _DAY_IN_A_NAME.search(note.name)) else None
    return None


def _day_of(seconds: int) -> date:
    return datetime.fromtimestamp(seconds, UTC).date()
