"""When each mention was written, kept for as long as the vault's history only grows."""

from datetime import date
from functools import cached_property

from stilltrue.cache import digest
from stilltrue.prose.citations import Citation
from stilltrue.prose.references.dating import Moment, moments_of
from stilltrue.prose.references.note_log import NoteLog
from stilltrue.prose.text.mentions import Mention
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

_LEAST_LINE = 12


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

    def key(self, note: Note) -> str:
        """Names all that the dates of its mentions depend on."""
        committed = self._log and self._log.committed(note)
        return digest("dates", self._lineage, note.path, committed or "", note.data)

    def of(self, note: Note, mentions: list[Mention]) -> dict[Mention, Moment]:
        rows = (
            self._vault.cache.remember(self.key(note), lambda: self._rows(note, mentions)) if mentions else []
        )
        moments = {row: Moment(*row[:3], tuple(map(date.fromordinal, row[3]))) for row in set(rows)}
        return {mention: moments[row] for mention, row in zip(mentions, rows, strict=True)}

    def _rows(
        self, note: Note, mentions: list[Mention]
    ) -> list[tuple[str, int | None, str | None, tuple[int, ...]]]:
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
