"""Dating the mentions of one note: by the vault's history, else by the note's own dates."""

import math
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.errors import Problem, TextError
from stilltrue.patterns import regex
from stilltrue.vault.dates import read_date
from stilltrue.vault.note import Note, parse_note

if TYPE_CHECKING:
    from stilltrue.note_history.origins import Origin, Origins

_DAY_IN_A_NAME = regex(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")


class Moment(NamedTuple):
    """When a mention was written. With neither a time nor days, that is unknown."""

    source: str  # "commit", "import", "uncommitted", "note" or "unknown"
    time: int | None = None
    commit: str | None = None  # of the checkout around the vault
    until: int | None = None  # when it was pasted where it is, or the latest that a wrong clock allows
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


def moments_of(
    origins: "Origins | None", note: Note, places: list[tuple[int, int, int]]
) -> tuple[list[Moment], set[int]]:
    """The moment of each mention, and the sentences to watch, as for `Origins.find`."""
    if not origins or not origins.log.last_version(note.path):
        days = _own_days(note)
        return [Moment("note" if days else "unknown", days=days)] * len(places), set()
    found, watched = origins.find(note, places)
    moments = {origin: _moment(origins, note, origin) for origin in set().union(*found)}
    oldest = {each: _oldest([moments[origin] for origin in each]) for each in set(found)}
    return [oldest[each] for each in found], watched


def _oldest(moments: list[Moment]) -> Moment:
    """A pasted sentence is as old as its source. The first of these is when it came into this note."""
    oldest, pasted = min(moments, key=lambda moment: moment.span or (math.inf,)), moments[0]
    return oldest if oldest is pasted else oldest._replace(until=pasted.until or pasted.time)


def _moment(origins: "Origins", note: Note, origin: "Origin") -> Moment:
    commit, log = origin.commit, origins.log
    if commit is None or origin.version is None:
        return Moment("uncommitted", int(datetime.now(UTC).timestamp()))
    earliest, until = origins.corrected_times.get(commit.id, (commit.time, None))
    written = min(commit.authored, earliest)
    if not origin.is_imported:
        return Moment("commit", written, commit.id, until)
    data = log.read(origin.version) or b""
    then = note if data == note.data else parse_note(note.path, data, log.cache)
    imported = _day_of(until or written)
    # A date that was added or corrected since counts too: the plan asks for just that.
    days = tuple(dict.fromkeys(min(day, imported) for day in _own_days(then) or _own_days(note)))
    if not days and unreadable_date(note):
        return Moment("unknown")
    if days and days != (imported,):
        return Moment("note", days=days)
    return Moment("commit" if days else "import", written, commit.id, until)


def earliest_own_time(note: Note) -> int | None:
    """The start of the earliest day that the note itself gives."""
    span = Moment("note", days=_own_days(note)).span
    return span and span[0]


def unreadable_date(note: Note) -> Problem | None:
    """The problem with a note's date, if it has only one that cannot be read."""
    try:
        for key in () if _own_days(note) else ("date", "created", "updated", "modified"):
            note.date(key)
    except TextError as error:
        return error.at(note.path)
    return None


def _own_days(note: Note) -> tuple[date, ...]:
    """The days that the note itself gives: that of its last edit, and its first."""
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
