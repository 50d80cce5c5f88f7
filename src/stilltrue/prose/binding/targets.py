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


def _words_of(context: NoteContext, mention: Mention) -> tuple[int, str, str]:
    text = mention.text.strip().partition("\n")[0] if mention.form == "fence" else mention.text
    return mention.line, text, quoted(context.note.text, mention.sentence, (mention.start, mention.end))


def moved_rows(rows: list[tuple[Any, ...]], _: int, lines: int) -> list[tuple[Any, ...]]:
    return [(line + lines, *others) for line, *others in rows]


def all_targets(context: NoteContext) -> list[tuple[Any, ...]]:
    """The code that each of a note's mentions names."""
    asked = (mention for mention in context.all_mentions if not mention.is_loose)
    return [row for mention in asked for row in target_rows(context, mention)]


def first_targets(context: NoteContext) -> list[tuple[Any, ...]]:
    """As `all_targets`, but only until one reaches code. Paths come first, as they need no parsing."""
    rows = []
    for mention in sorted(context.mentions, key=lambda mention: bool(mention.words)):
        rows += (found := target_rows(context, mention))
        if any(is_resolved and not file.lower().endswith(".md") for *_, file, _, is_resolved in found):
            break
    return rows


def target_rows(context: NoteContext, mention: Mention) -> list[tuple[Any, ...]]:
    """The code that one mention names, each as the fields of a `MentionTarget` that follow the note's."""
    with suppress(TextError):
        found = dict.fromkeys(_targets(context, mention))
        return [(*_words_of(context, mention), code.repo.name, *target) for code, *target in found]
    return []


def _targets(context: NoteContext, mention: Mention) -> Iterator[_Target]:
    if mention.form == "fence":
        for code in context.repos_for(mention):
            if excerpt := quoted_file(context, code, mention):
                yield code, excerpt.path, None, True
        return
    found = mention.name and (context.define(mention) or context.define(mention, today=True))
    if found:
        code, definition = found
        places = fate_of(code, definition).places
        yield from ((code, place.path, place.symbol.name, place is places[-1]) for place in places)
    elif (located := context.locate(mention) or context.locate(mention, today=True)) and len(
        located.paths
    ) == 1:
        code, [path], since = located
        now = path if code.has(path, code.tip) else whereabouts(code, path, since)[1] or path
        yield from ((code, each, None, each == now) for each in (path, now))
    for word in mention.words if not found else ():
        for code in context.repos_for(mention) if is_compound(word) or "-" in word else ():
            since = context.window(code, mention).first
            files = sorted({path for each in spellings(word) for path in code.suspects(each, since)})
            yield from ((code, path, None, False) for path in files if len(files) <= _MOST_HOLDERS)


def touches(context: NoteContext) -> list[tuple[Any, ...]]:
    """The mentions whose symbol has changed since they were written, each as the fields of a `Touch`."""
    rows = []
    for mention in context.mentions:
        with suppress(TextError):
            has_changed = any(
                code.has_changed(path, step) for code, paths, step in context.homes(mention) for path in paths
            )
            if has_changed and (found := context.define(mention)) and (touch := _touch(context, *found)):
                rows.append((*_words_of(context, mention), *touch))
    return rows


def _touch(context: NoteContext, code: WordIndex, definition: Definition) -> tuple[str, ...] | None:
    fate = fate_of(code, definition)

    def fingerprint(step: int) -> str | None:
        place = fate.at(code, step)
        return source_of(code, place).fingerprint(place.symbol) if place else None

    then = fingerprint(definition.step)
    if fingerprint(code.tip) == then:
        return None
    now, step = fate.places[-1], first_step(fate.changes(code), lambda step: fingerprint(step) != then)
    commit = code.cause(step, now.path, "") or code.commits[step]
    return code.repo.name, now.path, now.symbol.name, commit.id, commit.day, commit.subject
