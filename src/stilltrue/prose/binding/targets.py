"""The code that each mention of a note means today, and whether that has changed since it was written."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from stilltrue.codebase.history.moves import whereabouts
from stilltrue.codebase.history.word_index import WordIndex, spellings
from stilltrue.errors import TextError
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import Definition, fate_of, first_step, source_of
from stilltrue.prose.binding.excerpts import quoted_file
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.passages import quoted
from stilltrue.prose.text.spans import is_compound

_MOST_HOLDERS = 8

_Target = tuple[WordIndex, str, str | None, bool]  # the file, the symbol, and whether that is what it means


class Touch(NamedTuple):
    """A mention whose symbol has changed. That proves nothing."""

    line: int
    text: str
    sentence: str
    repo: str
    file: str
    symbol: str
    commit: str  # since which the symbol is not as it was
    day: str
    subject: str


def _words_of(case: NoteContext, mention: Mention) -> tuple[int, str, str]:
    text = mention.text.strip().partition("\n")[0] if mention.form == "fence" else mention.text
    return mention.line, text, quoted(case.note.text, mention.sentence, (mention.start, mention.end))


def moved_rows(rows: list[tuple[Any, ...]], _: int, lines: int) -> list[tuple[Any, ...]]:
    return [(line + lines, *others) for line, *others in rows]


def targets(case: NoteContext) -> list[tuple[Any, ...]]:
    """Each as the fields of an `Edge` that follow the note's."""
    return [row for mention in case.mentions for row in _rows(case, mention)]


def first_targets(case: NoteContext) -> list[tuple[Any, ...]]:
    """As many as it takes to reach code. Paths come first, as they need no parsing."""
    rows = []
    for mention in sorted(case.mentions, key=lambda mention: bool(mention.words)):
        rows += (found := _rows(case, mention))
        if any(is_resolved and not file.lower().endswith(".md") for *_, file, _, is_resolved in found):
            break
    return rows


def _rows(case: NoteContext, mention: Mention) -> list[tuple[Any, ...]]:
    with suppress(TextError):
        found = dict.fromkeys(_targets(case, mention))
        return [(*_words_of(case, mention), code.repo.name, *target) for code, *target in found]
    return []


def _targets(case: NoteContext, mention: Mention) -> Iterator[_Target]:
    if mention.form == "fence":
        for code in case.repos_for(mention):
            if excerpt := quoted_file(case, code, mention):
                yield code, excerpt.path, None, True
        return
    found = mention.name and (case.define(mention) or case.define(mention, today=True))
    if found:
        code, definition = found
        places = fate_of(code, definition).places
        case.watched.update(place.path for place in places)
        yield from ((code, place.path, place.symbol.name, place is places[-1]) for place in places)
    elif (located := case.locate(mention) or case.locate(mention, today=True)) and len(located.paths) == 1:
        code, [path], since = located
        now = path if code.has(path, code.tip) else whereabouts(code, path, since)[1] or path
        case.watched.add(now)
        yield from ((code, each, None, each == now) for each in (path, now))
    for word in mention.words if not found else ():
        for code in case.repos_for(mention) if is_compound(word) or "-" in word else ():
            since = case.window(code, mention).first
            files = sorted({path for each in spellings(word) for path in code.suspects(each, since)})
            yield from ((code, path, None, False) for path in files if len(files) <= _MOST_HOLDERS)


def touches(case: NoteContext) -> list[tuple[Any, ...]]:
    """Each as the fields of a `Touch`."""
    rows = []
    for mention in case.mentions:
        with suppress(TextError):
            has_changed = any(
                code.changes(path, step) for code, paths, step in case.homes(mention) for path in paths
            )
            if has_changed and (found := case.define(mention)) and (touch := _touch(case, *found)):
                rows.append((*_words_of(case, mention), *touch))
    return rows


def _touch(case: NoteContext, code: WordIndex, definition: Definition) -> tuple[str, ...] | None:
    fate = fate_of(code, definition)
    case.watched.update(place.path for place in fate.places)

    def fingerprint(step: int) -> str | None:
        place = fate.at(code, step)
        return source_of(code, place).fingerprint(place.symbol) if place else None

    then = fingerprint(definition.step)
    if fingerprint(code.tip) == then:
        return None
    commit = code.commits[first_step(fate.changes(code), lambda step: fingerprint(step) != then)]
    now = fate.places[-1]
    return code.repo.name, now.path, now.symbol.name, commit.id, commit.day, commit.subject
