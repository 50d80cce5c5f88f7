"""`number`: a sentence gives in its own words a number that the code has changed, as in "three retries".

Over a history it reads the files that the note names. Over a diff it reads every changed file.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from stilltrue.cache import digest
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.literals.numbers import NewNumber, new_numbers
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import first_step
from stilltrue.prose.citations import citable_text
from stilltrue.prose.cues.asides import LABEL
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.passages import Passages
from stilltrue.vault.note import Note


def ids(_: str, __: Mention, ___: list[Mention]) -> Iterable[str]:
    return ()  # the name is in the code alone. The doubt is never firm, so no note stores it


def check(context: NoteContext, code: WordIndex, _: Mention) -> Iterator[Objection]:
    for path, (since, is_tied) in context.changed_files(code).items():
        for number in new_numbers(code, path, since, code.tip):
            said = f"`{number.name}` is now {number.new}, not {number.old}"
            key = digest("stating", context.note.data, repr((number, is_tied)))
            rows = code.repo.sources.cache.remember(key, partial(_stating, context.note, number, is_tied))
            for mention in map(Mention._make, rows):
                step = _step_of(code, path, since, number)
                about = f"{number.name} {number.old}"
                yield Objection(mention, about, said, path, step, state=number.new)


def _step_of(code: WordIndex, path: str, since: int, number: NewNumber) -> int:
    return first_step(code.changes(path, since), lambda step: number in new_numbers(code, path, since, step))


def _stating(note: Note, number: NewNumber, is_tied: bool) -> list[tuple[Any, ...]]:
    """Each place at which a sentence gives the old number and not the new one, as the fields of a mention."""
    if not number.may_be_in(note.text, is_tied):
        return []
    prose, rows = citable_text(note), []
    passages = Passages(prose, [])
    for found in number.claims_in(prose, is_tied):
        sentence, (start, end) = passages.sentence(found.start()), found.span(found.lastindex or 0)
        is_label = LABEL.pattern.search(prose, sentence[0], start)
        if found.end() <= sentence[1] and not is_label and not number.is_in(prose[slice(*sentence)]):
            line, passage = prose.count("\n", 0, start) + 1, passages.around(start)
            rows.append(tuple(Mention("number", prose[start:end], start, end, line, line, sentence, passage)))
    return rows
