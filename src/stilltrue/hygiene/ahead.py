"""Read the notes that are being written for the hygiene note, on the cores that writing leaves idle."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from stilltrue.cache import Cache
from stilltrue.changes.plan import Change
from stilltrue.forking import forked
from stilltrue.hygiene.sheets import summary_key
from stilltrue.lint.context import relation_rows, survey_key
from stilltrue.vault.documents import is_note
from stilltrue.vault.note import note_key, parse_note


@contextmanager
def reading_ahead(changes: Iterable[Change], cache: Cache) -> Iterator[None]:
    """It only fills the cache, by content, so a change that is not made after all does no harm."""
    with forked(_readings, [change for change in changes if is_note(change.path)], 50) as results:
        yield
        for readings in results():
            for key, value in readings.items():
                cache.put(key, value)


def _readings(change: Change) -> dict[str, object]:
    from stilltrue.hygiene.summary import summarise

    path, _, data = change
    note = parse_note(path, data)
    if note.problem:
        return {}
    return {
        note_key(data): (tuple(note.block), note.properties, None),
        summary_key(path, data): summarise(note),
        survey_key("relations", note): relation_rows(note),
    }
