"""`detail`: the passage names a symbol, and quotes something that has since left it."""

import re
from collections.abc import Iterator

from stilltrue.codebase.history.words import lines_with
from stilltrue.patterns import regex
from stilltrue.prose.binding.excerpts import squeezed
from stilltrue.prose.binding.symbol_text import SymbolText
from stilltrue.prose.doubt import DETAIL, Objection
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import atoms, telling_words

LEAST_MEMBERS = 3

_LEAST_LINE = 12
_STRING = regex(r"""`["']?([^`\n]{4,80}?)["']?`|"([^"`\n]{4,80})\"""")
_NUMBER = regex(r"(?<![\w.:#/§-])(\d[\d_,]*\d(?:\.\d+)?|\d\.\d+)(?![\d/:-]|\.\d)", re.ASCII)


def _left(mention: Mention, atom: str, before: SymbolText, now: SymbolText) -> Objection:
    return Objection(DETAIL, mention, f"{before.name} {atom}", f"`{now.name}` no longer has `{atom}`")


def _has_left(atom: str, before: SymbolText, now: SymbolText) -> bool:
    return atom != before.name and bool(lines_with(atom, before.code)) and not lines_with(atom, now.code)


def detail(mention: Mention, before: SymbolText, now: SymbolText) -> Objection | None:
    """An identifier, a string or a number in a code span."""
    quoted = atoms(mention.text, mention.name) if mention.form == "span" else ()
    return next((_left(mention, atom, before, now) for atom in quoted if _has_left(atom, before, now)), None)


def members(naming: Mention, passage: list[Mention], before: SymbolText, now: SymbolText) -> Objection | None:
    """The passage lists all the members that it had, and it has more."""
    listed = {word for each in passage for word in re.findall(r"[\w./-]+", each.text.replace("::", " "))}
    if len(listed) < LEAST_MEMBERS or len(before.members) < LEAST_MEMBERS or not before.members <= listed:
        return None
    new = ", ".join(f"`{name}`" for name in sorted(now.members - listed)[:5])
    said = f"`{now.name}` now also has {new}"
    return Objection(DETAIL, naming, f"{before.name} members", said, state=new) if new else None


def loose_details(text: str, naming: Mention, before: SymbolText, now: SymbolText) -> Iterator[Objection]:
    """In plain words, a diagram or a sketch too. Only where the symbol is known to be the subject."""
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
