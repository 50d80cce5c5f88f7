"""`detail`: the passage names a symbol, and quotes something that has since left it."""

import re
from collections.abc import Iterable, Iterator

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import lines_with
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.symbol_text import SymbolText
from stilltrue.prose.rules.rule import Objection, SymbolChange
from stilltrue.prose.rules.symbol_changes import (
    changed_extents,
    changed_quotes,
    objections_to_symbol,
    quoted_of,
)
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import atoms, name_parts, telling_words

_LEAST_MEMBERS, _LINES_A_MEMBER = 3, 8
_LEAST_LINE = 12
_IN_A_LIST = regex(
    r"`(?:\s*+(?:[,/+]|and|or)[\s+]*+(?:and |or )?+`[^`]++`)*?\s*+(?:[,/+]|and|or)\s*+(?:and |or )?+`"
)
_STRING = regex(r"""`["']?([^`\n]{4,80}?)["']?`|"([^"`\n]{4,80})\"""")
_NUMBER = regex(r"(?<![\w.:#/§-])(\d[\d_,]*\d(?:\.\d+)?|\d\.\d+)(?![\d/:-]|\.\d)", re.ASCII)


def ids(_: str, mention: Mention, passage: list[Mention]) -> Iterable[str]:
    quoted = (atom for each in passage if each.form == "span" for atom in atoms(each.text, each.name))
    return (f"{name_parts(mention.name)[-1]} {atom}" for atom in ("members", *quoted) if mention.name)


def depends_on(mention: Mention) -> Iterable[str]:
    return atoms(mention.text, mention.name) if mention.form == "span" else mention.words


def check(context: NoteContext, code: WordIndex, naming: Mention) -> Iterator[Objection]:
    if not naming.name or not naming.words:
        return
    has_lost = any(not lines_with(atom, now) for atom, _, now in changed_quotes(context, code, naming))
    if has_lost or _may_have_more_members(context, code, naming):
        for found in objections_to_symbol(context, code, naming, compare, is_by_words=True):
            # A symbol that is still there is not in doubt itself. What is said of its user is.
            is_symbol = any(context.homes(found.mention, today=True))
            yield found._replace(mention=naming) if is_symbol else found


def _may_have_more_members(context: NoteContext, code: WordIndex, naming: Mention) -> bool:
    """Whether the passage quotes much of a type whose text has changed."""
    own, since = name_parts(naming.name)[-1], context.window(code, naming).first
    if not own[:1].isupper() or len(quoted := quoted_of(context, naming)) < _LEAST_MEMBERS:
        return False
    for then, _ in changed_extents(code, own, since, code.changed_holders(own, since)):
        had = sum(bool(lines_with(atom, then)) for atom in quoted)
        if had >= _LEAST_MEMBERS and then.count("\n") <= _LINES_A_MEMBER * had:
            return True
    return False


def compare(change: SymbolChange) -> Iterator[Objection]:
    text, naming, passage, before, now = change
    for each in passage:
        if each.form == "span" and not _are_listed_together(text, naming, each):
            lost = [atom for atom in atoms(each.text, each.name) if _has_left(atom, before, now)]
            yield from (_left(each, atom, before, now) for atom in lost[:1])
    yield from filter(None, [_new_members(text, naming, passage, before, now)])


def _are_listed_together(text: str, one: Mention, other: Mention) -> bool:
    """Whether two mentions stand in one list, so that neither is said of the other."""
    first, second = sorted((one, other), key=lambda mention: mention.start)
    return first != second and bool(_IN_A_LIST.fullmatch(text, first.end, second.start))


def _left(mention: Mention, atom: str, before: SymbolText, now: SymbolText) -> Objection:
    return Objection(mention, f"{before.name} {atom}", f"`{now.name}` no longer has `{atom}`", now.path)


def _has_left(atom: str, before: SymbolText, now: SymbolText) -> bool:
    return atom != before.name and bool(lines_with(atom, before.code)) and not lines_with(atom, now.code)


def _new_members(
    text: str, naming: Mention, passage: list[Mention], before: SymbolText, now: SymbolText
) -> Objection | None:
    """Object if the passage lists all the members that the symbol had, and it has more."""
    listed = {word for each in passage for word in re.findall(r"[\w./-]+", each.text.replace("::", " "))}
    if len(listed) < _LEAST_MEMBERS or len(before.members) < _LEAST_MEMBERS or not before.members <= listed:
        return None
    new = ", ".join(f"`{name}`" for name in sorted(now.members - listed)[:5])
    said = f"`{now.name}` now also has {new}"
    if not new:
        return None
    in_order = sorted(now.members, key=lambda name: (now.code.find(name), name))
    added = [name for name in in_order if name not in listed]
    # A passage that has a new member already may say that it is not one.
    is_plain = listed.isdisjoint(now.members - before.members)
    from stilltrue.prose.rewriting.members import member_rewrites

    rewrites = member_rewrites(text, naming.passage, before.members, in_order, added) if is_plain else []
    return Objection(naming, f"{before.name} members", said, now.path, state=new, rewrites=tuple(rewrites))


def compare_loosely(change: SymbolChange) -> Iterator[Objection]:
    """As `compare`, but in plain words, a diagram or a sketch too. It is for a passage's known subject."""
    from stilltrue.prose.binding.excerpts import squeezed

    text, naming, _, before, now = change
    passage = text[slice(*naming.passage)]
    strings = (span or quote for span, quote in _STRING.findall(passage))
    for atom in dict.fromkeys(
        [*telling_words(passage, ""), *(each for each in strings if not each.isalnum())]
    ):
        if _has_left(atom, before, now):
            yield _left(naming, atom, before, now)
    said, had, has = (_numbers(each) for each in (passage, before.code, now.code))
    for number in said:
        if number in had and number not in has:
            yield _left(naming, said[number], before, now)
    own, today = squeezed(before.code), squeezed(now.code)
    for line in passage.partition("```")[2].split("\n"):
        if len(bare := squeezed(line)) >= _LEAST_LINE and bare in own and bare not in today:
            yield _left(naming, line.strip(), before, now)


def _numbers(text: str) -> dict[str, str]:
    return {re.sub("[_,]", "", number): number for number in _NUMBER.findall(text)}
