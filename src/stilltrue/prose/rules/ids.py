"""The ids that a note's mentions could give a doubt, whatever the code says."""

from collections.abc import Iterator

from stilltrue.cache import Cache
from stilltrue.prose.binding.context import by_passage
from stilltrue.prose.doubt import (
    DETAIL,
    GONE,
    LINE_DRIFT,
    PATH_GONE,
    QUOTE,
    SIGNATURE,
    VALUE,
    doubt_id,
)
from stilltrue.prose.rules.signatures import as_shown
from stilltrue.prose.rules.statements import setting_in, stated
from stilltrue.prose.text.mentions import Mention, read_mentions
from stilltrue.prose.text.spans import atoms, name_parts
from stilltrue.vault.note import Note


def possible_ids(note: Note, cache: Cache) -> set[str]:
    passages = by_passage(read_mentions([note], cache)[note.path]).values()
    subjects = (found for passage in passages for each in passage for found in _subjects(note, each, passage))
    return {doubt_id(kind, about) for kind, about in subjects}


def _subjects(note: Note, mention: Mention, passage: list[Mention]) -> Iterator[tuple[str, str]]:
    """Each kind with the `about` that its objection would have."""
    yield from ((GONE, word) for word in (*mention.words, mention.name))
    yield PATH_GONE, mention.file.rstrip("/")
    yield from ((LINE_DRIFT, f"{mention.file}:{first}") for first, _ in mention.ranges)
    if mention.form == "fence":
        yield from ((QUOTE, line.strip()) for line in mention.text.split("\n"))
    if mention.name or mention.text in mention.words:
        yield from ((VALUE, f"{setting_in(mention)} {each}") for each in stated(note.text, mention, passage))
    if mention.name:
        own = name_parts(mention.name)[-1]
        yield GONE, own
        yield SIGNATURE, as_shown(mention)
        quoted = (atom for each in passage if each.form == "span" for atom in atoms(each.text, each.name))
        yield from ((DETAIL, f"{own} {atom}") for atom in ("members", *quoted))
