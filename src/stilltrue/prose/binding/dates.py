"""The dates of many notes' mentions, cached until a commit changes what the history says of them."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import cache, cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from stilltrue.cache import digest
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.note_history.log import NoteLog, NoteLogs
from stilltrue.note_history.origins import Origins
from stilltrue.patterns import regex
from stilltrue.progress import Progress
from stilltrue.prose.binding.dating import Moment, earliest_own_time, moments_of
from stilltrue.prose.text.mentions import Mention, read_mentions
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import CALLOUT
from stilltrue.vault.vault import Vault

_Row = tuple[Any, ...]  # a `Moment` as plain data
_Chosen = list[Mention] | None  # the only mentions of a note that are dated, or None for all

_LEAST_LINE, _BATCH = 12, 8
_BLANK_LINES = regex(r"(?:[ \t\r]*\n)*")


class DatedBody(NamedTuple):
    """A note's own text, below the frontmatter and the callout where our marks come and go."""

    stamp: str  # names that text, and the dates of its mentions
    offset: int  # of its start
    line: int


class _Repository:
    """One repository of notes, and what has happened in it since an answer was cached."""

    def __init__(self, log: NoteLog) -> None:
        self.log, self.origins = log, Origins(log)
        self.settings = digest(log.checkout.location.shallow(), log.filters.settings)
        self._cut_since = cache(self.origins.cuts.since)

    @cached_property
    def clock(self) -> str:
        return digest(repr(self.origins.corrected_times))

    def leaves_alone(self, head: str, clock: str, watched: bytes) -> bool:
        """Whether the history has only grown, cut none of these sentences and exposed no wrong clock."""
        cut = self._cut_since(head)
        return cut is not None and clock == self.clock and cut.isdisjoint(array("I", watched))


class Dates:
    def __init__(self, vault: Vault) -> None:
        self._vault, self._logs = vault, NoteLogs(vault)
        self._repositories: Callable[[NoteLog], _Repository] = cache(_Repository)

    def earliest(self, notes: Sequence[Note]) -> int | None:
        """The time before which none of these notes was written, if any has a date."""
        logs = (each.log for each in {*map(self._repository, notes)} if each)
        commits = (each for log in logs for each in log.commits)
        own = (each for each in commits if any(not change.path.startswith("/") for change in each.changes))
        times = [min(each.authored, each.time) for each in own]
        return min([*times, *filter(None, map(earliest_own_time, notes))], default=None)

    def _repository(self, note: Note) -> _Repository | None:
        log = self._logs.of(note.path)
        return self._repositories(log) if log and log.head else None

    def _key(self, note: Note, chosen: _Chosen) -> str:
        repository = self._repository(note)
        last = repository and (repository.settings, repository.log.last_version(note.path))
        return digest("dates", self._vault.storage.name, note.path, repr(last), _choice(chosen), note.data)

    def _mentions(self, note: Note, chosen: _Chosen) -> list[Mention]:
        return read_mentions([note], self._vault.cache, True)[note.path] if chosen is None else chosen

    def wordings(
        self, notes: Sequence[Note], repos: Repos, progress: Progress, chosen: Mapping[str, list[Mention]]
    ) -> dict[str, DatedBody]:
        """The body of each note, by its path. Those not in the cache are read and dated, on every core.

        Of a note whose path is in `chosen`, only those mentions are dated.
        """
        cache, keys = self._vault.cache, {note.path: self._key(note, chosen.get(note.path)) for note in notes}
        cached = zip(notes, cache.get_each(keys.values()), strict=True)
        bodies = {
            note.path: entry[1]
            for note, entry in cached
            if entry and self._is_current(note, keys[note.path], *entry)
        }
        unread = [note for note in notes if note.path not in bodies]
        batches = [unread[start : start + _BATCH] for start in range(0, len(unread), _BATCH)]
        for repository in filter(None, {*map(self._repository, unread)}) if len(batches) > 1 else ():
            _ = repository.origins.cuts.by_sentence  # or each process would read the history

        def read(batch: list[Note]) -> list[tuple[str, int, int]]:
            found = [self._date(note, chosen.get(note.path))[0] for note in batch]
            cache.save()  # one long write at the end would lock the other processes out
            return found

        found = repos.spread(read, batches, None, progress, "Dating")
        bodies.update(zip((note.path for note in unread), chain.from_iterable(found), strict=True))
        return {note.path: DatedBody(*bodies[note.path]) for note in notes}

    def of(self, note: Note, chosen: _Chosen = None) -> dict[Mention, Moment]:
        """Return the chosen mentions, or all with the loose ones, each with the moment of its writing."""
        cache, key = self._vault.cache, self._key(note, chosen)
        mentions, entry = self._mentions(note, chosen), cache.get(key)
        dated = cache.get(f"moments {key}") if entry and self._is_current(note, key, *entry) else None
        rows = dated[0] if dated else self._date(note, chosen)[1]
        moments = {row: Moment._make((*row[:-1], tuple(map(date.fromordinal, row[-1])))) for row in set(rows)}
        return {mention: moments[row] for mention, row in zip(mentions, rows, strict=True)}

    def _is_current(self, note: Note, key: str, head: str | None, body: tuple[str, int, int]) -> bool:
        """Whether what was cached at that head still holds. If so, it is renewed for today's."""
        cache, repository = self._vault.cache, self._repository(note)
        if not repository or not head or head == repository.log.head:
            return True
        dated = cache.get(f"moments {key}")
        if not dated or not repository.leaves_alone(head, *dated[1:]):
            return False
        cache.put(key, (repository.log.head, body))
        return True

    def _date(self, note: Note, chosen: _Chosen) -> tuple[tuple[str, int, int], list[_Row]]:
        """Date the mentions, and cache that. Gives the note's `DatedBody` and their moments as plain data."""
        repository = self._repository(note)
        places = [_places(note, mention) for mention in self._mentions(note, chosen)]
        origins = repository.origins if repository else None
        found, watched = moments_of(origins, note, [*chain.from_iterable(places)])
        plain = {each: (*each[:-1], tuple(day.toordinal() for day in each.days)) for each in set(found)}
        moments, rows = iter(found), []
        for lines in places:
            newest = next(moments) if len(lines) == 1 else max(islice(moments, len(lines)), key=_span)
            rows.append(plain[newest])
        start = own_start(note)
        column = start - note.text.rfind("\n", 0, start)  # a byte order mark moves the columns of line 1
        stamp = digest(note.text[start:], repr(rows), str(column), _choice(chosen, start))
        body = (stamp, start, note.text.count("\n", 0, start))
        cache, key = self._vault.cache, self._key(note, chosen)
        cache.put(key, (repository and repository.log.head, body))
        cache.put(f"moments {key}", (rows, repository and repository.clock, array("I", watched).tobytes()))
        return body, rows


def own_start(note: Note) -> int:
    """The offset of a note's own text."""
    start = note.block.body_start
    for pattern in (_BLANK_LINES, CALLOUT, _BLANK_LINES):
        start = match.end() if (match := pattern.match(note.text, start)) else start
    return start


def _choice(chosen: _Chosen, start: int = 0) -> str:
    return "" if chosen is None else repr([each.start - start for each in chosen])


def _span(moment: Moment) -> tuple[int, int]:
    return moment.span or (0, 0)


def _places(note: Note, mention: Mention) -> list[tuple[int, int, int]]:
    """The line, start and end of what is dated: the mention itself, or each line of a fence."""
    written = note.text[mention.start : mention.end]
    if mention.form != "fence" and "\n" not in written and written == written.strip():
        return [(mention.line, mention.start, mention.end)]
    places, start = list[tuple[int, int, int]](), mention.start
    for number, line in enumerate(written.split("\n"), mention.line):
        if len(line.strip()) >= _LEAST_LINE or not places:
            first = start + len(line) - len(line.lstrip())
            places.append((number, first, first + len(line.strip())))
        start += len(line) + 1
    return places[mention.form == "fence" :] or places
