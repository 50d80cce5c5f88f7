"""When each mention was written, kept for as long as the vault's history only grows."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.patterns import regex
from stilltrue.progress import Progress
from stilltrue.prose.binding.dating import Moment, moments_of
from stilltrue.prose.binding.note_log import NoteLog
from stilltrue.prose.citations import Citation
from stilltrue.prose.text.mentions import Mention, read_mentions
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import CALLOUT
from stilltrue.vault.vault import Vault

_Row = tuple[str, int | None, str | None, tuple[int, ...]]  # a `Moment` as plain data

_LEAST_LINE, _BATCH, _LEAST_BATCHES = 12, 8, 2
_BLANK_LINES = regex(r"(?:[ \t\r]*\n)*")


class Wording(NamedTuple):
    """A note's own text, below the frontmatter and the callout where our marks come and go."""

    stamp: str  # names that text, and the dates of its mentions
    offset: int  # of its start
    line: int


class Dates:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._log = NoteLog(vault.checkout, vault.cache) if vault.checkout else None

    @cached_property
    def _lineage(self) -> str:
        """Another one whenever the history was rewritten, deepened or swapped for another branch's."""
        checkout, cache = self._vault.checkout, self._vault.cache
        head = checkout and checkout.head()
        if not checkout or not head:
            return ""
        shallow = checkout.location.shallow()
        key = digest("lineage", self._vault.storage.name, shallow)
        last, lineage = cache.get(key) or (head, key + head)
        if last != head and checkout.git.ask("merge-base", "--is-ancestor", last, head) is None:
            lineage = key + head
        cache.put(key, (head, lineage))
        return str(lineage)

    def wordings(self, notes: Sequence[Note], repos: Repos, progress: Progress) -> dict[str, Wording]:
        """By the note's path. Those that are news are read and dated, on every core."""
        cache, keys = self._vault.cache, {note.path: f"wording {self._key(note)}" for note in notes}
        rows = dict(zip(keys, cache.get_each(keys.values()), strict=True))
        unread = [note for note in notes if rows[note.path] is None]
        batches = [unread[start : start + _BATCH] for start in range(0, len(unread), _BATCH)]
        if self._log and len(batches) >= 2 * _LEAST_BATCHES:
            self._log.read()  # or each process would

        def read(batch: list[Note]) -> list[tuple[str, int, int]]:
            mentions = read_mentions(batch, cache)
            found = [self._wording(note, mentions[note.path]) for note in batch]
            cache.save()  # one long write at the end would lock the other processes out
            return found

        found = repos.spread(read, batches, _LEAST_BATCHES, progress, "Dating")
        for note, row in zip(unread, chain.from_iterable(found), strict=True):
            rows[note.path] = row
            cache.put(keys[note.path], row)
        return {path: Wording(*row) for path, row in rows.items()}

    def _wording(self, note: Note, mentions: list[Mention]) -> tuple[str, int, int]:
        start = note.block.body_start
        for pattern in (_BLANK_LINES, CALLOUT, _BLANK_LINES):
            start = found.end() if (found := pattern.match(note.text, start)) else start
        stamp = digest(note.text[start:], repr(self._rows(note, mentions)))
        return stamp, start, note.text.count("\n", 0, start)

    def _key(self, note: Note) -> str:
        """Names all that the dates of its mentions depend on."""
        committed = self._log and self._log.committed(note)
        return digest("dates", self._lineage, note.path, committed or "", note.data)

    def of(self, note: Note, mentions: list[Mention]) -> dict[Mention, Moment]:
        rows = self._rows(note, mentions)
        moments = {row: Moment(*row[:3], tuple(map(date.fromordinal, row[3]))) for row in set(rows)}
        return {mention: moments[row] for mention, row in zip(mentions, rows, strict=True)}

    def _rows(self, note: Note, mentions: list[Mention]) -> list[_Row]:
        remember = self._vault.cache.remember
        return remember(self._key(note), lambda: self._date(note, mentions)) if mentions else []

    def _date(self, note: Note, mentions: list[Mention]) -> list[_Row]:
        marks = [_marks(note, mention) for mention in mentions]
        moments = iter(moments_of(self._vault, self._log, note, [mark for each in marks for mark in each]))
        newest = (
            max((next(moments) for _ in each), key=lambda moment: moment.span or (0, 0)) for each in marks
        )
        return [(*moment[:3], tuple(day.toordinal() for day in moment.days)) for moment in newest]


def _marks(note: Note, mention: Mention) -> list[Citation]:
    """A fence is as young as its youngest line."""
    marks, start = list[Citation](), mention.start
    for number, line in enumerate(note.text[mention.start : mention.end].split("\n"), mention.line):
        if len(line.strip()) >= _LEAST_LINE or not marks:
            first = start + len(line) - len(line.lstrip())
            marks.append(Citation(number, "", "", (), None, first, first + len(line.strip())))
        start += len(line) + 1
    return marks[mention.form == "fence" :] or marks
