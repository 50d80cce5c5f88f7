"""For the rules about a symbol: follow it through history, and find the step that made its passage false."""

from collections.abc import Iterable, Iterator

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import lines_with
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import Definition, fate_of, first_step, source_of
from stilltrue.prose.binding.symbol_text import SymbolText
from stilltrue.prose.rules.rule import Compare, Objection, SymbolChange
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import atoms, name_parts


def said_of(context: NoteContext, naming: Mention) -> list[Mention]:
    """The mentions that are said of a name: its passage if it leads that, else the rest of its sentence."""
    passage = context.neighbours(naming)
    if next((each for each in passage if each.name and each.words), None) == naming:
        return passage
    return [each for each in passage if each.sentence == naming.sentence and each.start >= naming.start]


def quoted_of(context: NoteContext, naming: Mention) -> set[str]:
    """The identifiers, strings and numbers that are quoted in what is said of a name."""
    if (own := name_parts(naming.name)[-1]) not in naming.words:
        return set()
    spans = (each for each in said_of(context, naming) if each.form == "span")
    return {atom for each in spans for atom in atoms(each.text, each.name)} - {own}


def symbol_text(code: WordIndex, place: Definition) -> SymbolText:
    return SymbolText(place.path, source_of(code, place), place.symbol)


def changed_extents(
    code: WordIndex, word: str, since: int, files: Iterable[str]
) -> Iterator[tuple[str, str]]:
    """The indented text below each declaration of the word that has changed, then and now.

    Parsing is dear, and this text mostly shows a rule that it has nothing to find.
    """
    for path in files:
        then = code.extent(path, word, since)
        if then and then != (now := code.extent(path, word, code.tip)):
            yield then, now


def changed_quotes(context: NoteContext, code: WordIndex, naming: Mention) -> list[tuple[str, str, str]]:
    """Each quoted word that a declaration of the name had, with that declaration then and now.

    It looks only in files that have lost a line with such a word.
    """
    return code.remember(
        ("quotes", context.note.path, naming.start), lambda: _changed_quotes(context, code, naming)
    )


def _changed_quotes(context: NoteContext, code: WordIndex, naming: Mention) -> list[tuple[str, str, str]]:
    own, since = name_parts(naming.name)[-1], context.window(code, naming).first
    quoted = quoted_of(context, naming)
    left = [atom for atom in quoted if code.has_departed(atom, since)]

    def has_lost(path: str) -> bool:
        return any(code.has_lost(path, atom, since) for atom in left)

    files = code.changed_holders(own, since, has_lost) if left else []
    extents = changed_extents(code, own, since, files)
    return [(atom, then, now) for then, now in extents for atom in quoted if lines_with(atom, then)]


def objections_to_symbol(
    context: NoteContext, code: WordIndex, naming: Mention, compare: Compare, is_by_words: bool = False
) -> Iterator[Objection]:
    """What `compare` finds between the symbol as it was when each mention was written, and as it is today.

    Each names the step that gave the code its present state. `is_by_words` tells that `compare` objects
    when a quoted word leaves, which makes that step quicker to find.
    """
    found = context.define(naming)
    if not found or found[0] is not code:
        return
    fate, passage = fate_of(code, found[1]), said_of(context, naming)
    written = {each: max(found[1].step, context.window(code, each).first) for each in passage}

    def between(since: int, until: int) -> dict[object, Objection]:
        before, now = fate.at(code, since), fate.at(code, until)
        if not before or not now:
            return {}
        texts = symbol_text(code, before), symbol_text(code, now)
        change = SymbolChange(context.note.text, naming, passage, *texts)
        objections = compare(change) if change.before.code != change.now.code else ()
        own = (each for each in objections if written[each.mention] == since)
        return {(each.mention.start, each.about, each.state): each for each in own}

    for since in sorted(set(written.values())):
        steps = [step for step in fate.changes(code) if step > since]
        for key, objection in between(since, code.tip).items() if steps else ():
            quoted = objection.mention
            words = atoms(quoted.text, quoted.name) if is_by_words and quoted != naming else ()
            left = {step for atom in words for step, _ in code.departures(atom, since)}
            likely = [step for step in steps if step in left] or steps
            yield objection._replace(step=first_step(likely, lambda step: key in between(since, step)))  # noqa: B023
