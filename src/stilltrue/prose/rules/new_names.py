"""Rewrite a mention for a name that has been replaced, with whatever else has changed about it since."""

import re
from collections.abc import Iterator

from stilltrue.codebase.history.moves import whereabouts
from stilltrue.codebase.history.successors import Successor, name_words, successor_of
from stilltrue.codebase.history.word_index import WordIndex, stems_of
from stilltrue.codebase.history.words import is_quoted, lines_with, words_in
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import Definition, definitions
from stilltrue.prose.fix_limits import fence_around
from stilltrue.prose.fixes import Rewrite
from stilltrue.prose.rewriting.markup import can_be_shown
from stilltrue.prose.rules import signatures, values
from stilltrue.prose.rules.rule import SymbolChange
from stilltrue.prose.rules.statements import stated
from stilltrue.prose.rules.symbol_changes import symbol_text
from stilltrue.prose.text.claims import line_around
from stilltrue.prose.text.fit import lost_words, shared_share
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.parameters import brackets_after
from stilltrue.prose.text.spans import name_parts

_LONG, _LEAST_SHARED = 8, 0.6  # lines of code, and the share of its names
_NUMBER = regex(r"\b\d\d+\b")


def successor_rewrites(
    context: NoteContext, code: WordIndex, mention: Mention, word: str, step: int
) -> tuple[Rewrite, ...]:
    """Write the name that the step put in the word's place, if there is one."""
    text = context.note.text
    if mention.style == "example" or fence_around(context.note, mention.start):
        return ()  # the rest of the example is written for the old one
    start, end = line_around(text, mention.start)
    if lines_with(word.lower(), f"{text[start : mention.start]} {text[mention.end : end]}".lower()):
        return ()  # the line would have both names
    successor = successor_of(code, word, step)
    if not successor or not can_be_shown(successor.name):
        return ()
    others = (each for near in context.in_sentence(mention) for each in near.words)
    is_heading = text.startswith("#", start)
    if (is_heading and lines_with(successor.name, text)) or any(
        each != word and _is_lost(code, each, step - 1) for each in others
    ):
        return ()  # the note tells the two apart, or several names became one
    files = [path for at, path in code.departures(word, step - 1) if at == step]
    was = definitions(code, word, files, step - 1)
    found = definitions(code, successor.name, successor.files, code.tip)
    said = text[slice(*mention.passage)].replace(word, "")
    if was or found:
        if not any(_can_stand_in(code, said, old, new) for old in was for new in found):
            return ()
    elif not _is_same_key(code, word, files, step, successor):
        return ()
    if lost_words(text[start:end].replace(word, ""), f"{word} {word}", successor.name):
        return ()  # the line speaks of the part of the name that went
    now = found[0] if len(found) == 1 and mention.name else None
    rewrites = likely_rewrites(context, code, mention, word, successor.name, now)
    # Arguments or a value that were written for the old name need not suit the new one.
    is_given_more = re.search(
        rf"{re.escape(word)}(?:\s*=|: |\((?!\))|`? \(\d)", text[mention.start : mention.end + 4]
    )
    return () if is_given_more and all(new == successor.name for *_, new in rewrites) else rewrites


def _is_lost(code: WordIndex, word: str, since: int) -> bool:
    return code.may_have_lost(word, since) and not code.has_today(word)


def _is_same_key(code: WordIndex, word: str, files: list[str], step: int, successor: Successor) -> bool:
    """Whether both names are strings in the code, as settings are, and have most of their parts in common."""
    old, new = ({*name_words(each)} for each in (word, successor.name))
    return (
        2 * len(old & new) >= max(len(old), len(new))
        and len(old ^ new) <= 2
        and any(is_quoted(word, code.text(path, step - 1)) for path in files)
        and any(is_quoted(successor.name, code.text(path, code.tip)) for path in successor.files)
    )


def _can_stand_in(code: WordIndex, said: str, old: Definition, new: Definition) -> bool:
    """Whether the new symbol is of the old one's sort, with its parameters or members and what is said of it.

    A long one must also have much of the old one's code, as its callers may have changed their purpose.
    """
    before, after = symbol_text(code, old), symbol_text(code, new)
    is_long = before.code.count("\n") >= _LONG
    if not before.members <= after.members or lost_words(said, before.code, after.code):
        return False
    if is_long and shared_share(before.code, after.code) < _LEAST_SHARED:
        return False

    def parameters(of: Definition, source: str) -> set[str]:
        is_callable = of.symbol.kind in ("function", "method")
        brackets = brackets_after(of.symbol.word, source) if is_callable else None
        return {each.name for each in brackets.parameters} if brackets else set()

    return old.symbol.kind == new.symbol.kind and parameters(old, before.code) <= parameters(new, after.code)


def likely_rewrites(
    context: NoteContext, code: WordIndex, mention: Mention, old: str, new: str, now: Definition | None
) -> tuple[Rewrite, ...]:
    """Put `new` for `old`, which may have an owner each. There are none if the sentence would stay false."""
    text, own, since = context.note.text, name_parts(new)[-1], context.window(code, mention).first
    others = (each for each in mention.words if each not in name_parts(old))
    if any(_is_lost(code, each, since) for each in others):
        return ()
    if lines_with(own, text[slice(*mention.sentence)]) or _names_another_file(
        context, code, mention, old, own
    ):
        return ()
    further = further_rewrites(context, code, mention, name_parts(old)[-1], now)
    return () if further is None else (*_renamings(text, mention, old, new), *further)


def names_a_lost_file(context: NoteContext, code: WordIndex, mention: Mention) -> bool:
    """Whether the sentence names a file that is gone, in which the new name would then be said to be."""
    return any(
        not code.has(path, code.tip) and not whereabouts(code, path, step)[1]
        for path, step in _named_paths(context, code, mention)
    )


def needs_more_than_a_name(
    context: NoteContext, code: WordIndex, mention: Mention, was: Definition, now: Definition
) -> bool:
    """Whether the line would keep a module or a number that no longer fits, or may mean another symbol.

    That is a newcomer with the old name within its own, as when a function is split in two. And where a
    value's name changed only its capitals, the line may mean the key that users write for it.
    """
    old, new = was.symbol.word, now.symbol.word
    if old.lower() == new.lower() and now.symbol.kind not in ("function", "type"):
        return True
    had, has = (words_in(code.text(each.path, each.step).encode()) for each in (was, now))
    if any(old in each and new not in each for each in has - had):
        return True
    modules = name_parts(mention.name)[: -len(was.symbol.parts)]
    if any(each in stems_of(was.path) and each not in stems_of(now.path) for each in modules):
        return True
    text = context.note.text
    line = text[slice(*line_around(text, mention.start))]
    said, before, after = (
        {*_NUMBER.findall(each)} for each in (line, symbol_text(code, was).code, symbol_text(code, now).code)
    )
    return bool(said & before - after) and not further_rewrites(context, code, mention, old, now)


def _named_paths(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[tuple[str, int]]:
    """The paths of this repo that the sentence names, each with the step at which it was found."""
    named = (each for each in context.in_sentence(mention) if each.file)
    for located in filter(None, map(context.locate, named)):
        if located.code is code:
            yield from ((path, located.step) for path in located.paths)


def with_owners(mention: Mention, was: Definition, now: Definition) -> tuple[str, str]:
    """The old name and the new, with their owners if the mention gives one, as in `Queue::drain`."""
    owned = r"(::|\.|#)".join(map(re.escape, was.symbol.parts[-2:]))
    if len(was.symbol.parts) > 1 and (found := re.search(rf"\b{owned}$", mention.name)):
        return found[0], found[1].join(now.symbol.parts[-2:])
    return was.symbol.parts[-1], now.symbol.parts[-1]


def _renamings(text: str, mention: Mention, old: str, new: str) -> list[Rewrite]:
    alone = re.compile(rf"(?<![\w$]){re.escape(old)}(?![\w$])")
    return [(*found.span(), new) for found in alone.finditer(text, mention.start, mention.end)]


def further_rewrites(
    context: NoteContext, code: WordIndex, mention: Mention, word: str, now: Definition | None
) -> tuple[Rewrite, ...] | None:
    """Mend the parameters or the value that the sentence gives. None if they are false and have no fix.

    A mention that is edited counts as new, so a fix of the name alone would hide these doubts for good.
    """
    text, passage = context.note.text, context.neighbours(mention)
    if not now or name_parts(mention.name)[-1] != word:
        return ()
    says_more = mention.is_called or signatures.looks_at(mention) or stated(text, mention, passage)
    if not (found := says_more and context.define(mention)):
        return ()
    before, after = symbol_text(code, found[1]), symbol_text(code, now)
    after.code = re.sub(rf"(?<![\w$]){re.escape(now.symbol.word)}(?![\w$])", lambda _: word, after.code)
    if mention.is_called and _parameter_count(word, before.code) != _parameter_count(word, after.code):
        return None  # an example's arguments are not rewritten
    change = SymbolChange(text, mention, passage, before, after)
    own = [each for each in (*signatures.compare(change), *values.compare(change)) if each.mention == mention]
    return (
        tuple(edit for each in own for edit in each.rewrites) if all(each.rewrites for each in own) else None
    )


def _parameter_count(name: str, code: str) -> int:
    """How many arguments a call must give."""
    brackets = brackets_after(name, code)
    return sum(not each.default for each in brackets.parameters) if brackets else 0


def _names_another_file(context: NoteContext, code: WordIndex, mention: Mention, old: str, new: str) -> bool:
    """Whether the sentence names a file that had the old name, and that does not have the new one."""
    for path, step in _named_paths(context, code, mention):
        if code.holds(path, name_parts(old)[-1], step):
            today = path if code.blob(path, code.tip) else whereabouts(code, path, step)[1]
            if not today or not lines_with(new, code.text(today, code.tip)):
                return True
    return False
