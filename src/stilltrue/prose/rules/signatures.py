"""`signature`: the passage shows the parameters that a function had, and it has others."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.rules.rule import Objection, SymbolChange
from stilltrue.prose.rules.symbol_changes import changed_extents, objections_to_symbol
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import name_parts

_LONGEST = 3000
_LETTER = regex(r"[\w$]")
_OPENING = regex(r"[?!]?\s*(?:<[^(]*>|\[[^(]*\]|(?::[^=]*)?=\s*(?:async\s*)?(?:function\s*)?)?\(")
_MARK = regex(r"""->|=>|"[^"\n]*"|[(\[{<>}\]),]""")
_RECEIVER = regex(r"[&\s]*(?:'\w+ )?(?:mut )?(?:self|cls|this)\b.*|[*/]|void", re.DOTALL)
_DEFAULT = regex(r"=(?!>).*", re.DOTALL)


class _Parameter(NamedTuple):
    text: str
    words: frozenset[str]  # of its name and its type

    @property
    def is_optional(self) -> bool:
        return bool(_DEFAULT.search(self.text) or re.search(r"\w\?|\.\.\.|^\*", self.text))

    @property
    def name(self) -> str:
        return re.split(r"\s*(?:(?<!:):(?!:)|=)", self.text)[0]

    def spelled_for(self, call: str) -> str:
        """Its name, marked as optional if it has a default.

        With `?` where the call does so, else with `=…`.
        """
        if not _DEFAULT.search(self.text):
            return self.name
        return self.name + ("?" if re.search(r"\w\?", call) else "=…")


def _parameters(own: str, code: str) -> list[_Parameter] | None:
    """Read the first brackets after the name. None where there are none, or they never close."""
    opening, at = None, -1
    while not opening:  # a pattern for each name is slow to make
        if (at := code.find(own, at + 1)) < 0:
            return None
        opening = None if at and _LETTER.match(code, at - 1) else _OPENING.match(code, at + len(own))
    pieces, depth, start = [], 0, opening.end()
    for mark in _MARK.finditer(code, start, start + _LONGEST):
        if depth == 0 and mark[0] in ",)":
            pieces.append(" ".join(code[start : mark.start()].split()))
            start = mark.end()
            if mark[0] == ")":
                kept = (piece for piece in pieces if piece and not _RECEIVER.fullmatch(piece))
                return [_Parameter(piece, _words(piece)) for piece in kept]
        depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
    return None


def _words(piece: str) -> frozenset[str]:
    return frozenset(word.strip("_") for word in re.findall(r"[^\W\d]\w*", _DEFAULT.sub("", piece))) - {"mut"}


def _fit(shown: list[_Parameter], declared: list[_Parameter], is_whole: bool) -> bool:
    """Whether the parameters that are shown fit those declared. A call may leave out what is optional."""
    rest = declared[len(shown) :]
    if len(shown) > len(declared) or (rest and (is_whole or not all(each.is_optional for each in rest))):
        return False
    return all(
        ours.words and ours.words <= theirs.words for ours, theirs in zip(shown, declared, strict=False)
    )


def looks_at(mention: Mention) -> bool:
    """Whether it is a name with all its parameters."""
    is_call = mention.name and re.search(r"\(\s*[^\s)]", mention.text)
    return bool(is_call) and not re.search(r"\.\.\.(?!\w)|…", mention.text)


def _as_shown(mention: Mention) -> str:
    own = name_parts(mention.name)[-1]
    return f"{own}({', '.join(each.name for each in _parameters(own, mention.text) or ())})"


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return [_as_shown(mention)]


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[Objection]:
    own, since = name_parts(mention.name)[-1], context.window(code, mention).first
    files = code.changed_holders(own, since) if own in mention.words else ()
    if any(
        not now or _signature(mention, then, now) for then, now in changed_extents(code, own, since, files)
    ):
        yield from objections_to_symbol(context, code, mention, compare)


def compare(change: SymbolChange) -> Iterable[Objection]:
    _, naming, _, before, now = change
    is_function = before.symbol and before.symbol.kind == "function"
    found = is_function and looks_at(naming) and _signature(naming, before.code, now.code)
    return [found._replace(file=now.path)] if found else []


def _signature(mention: Mention, before: str, now: str) -> Objection | None:
    own = name_parts(mention.name)[-1]
    shown, had, has = (_parameters(own, code) for code in (mention.text, before, now))
    if not shown or not had or has is None:
        return None
    # Types, question marks or a result make it the declaration itself, and no example of a call.
    is_whole = len(shown) == len(had) and bool(re.search(r"[?:]|->|→", mention.text.partition("(")[2]))
    if not _fit(shown, had, is_whole) or _fit(shown, has, is_whole):
        return None
    same_names = [each.name for each in had] == [each.name for each in has]
    listed = ", ".join(each.text if same_names else each.spelled_for(mention.text) for each in has)
    state = f"({', '.join(each.text for each in has)})"
    return Objection(mention, _as_shown(mention), f"it is now `{own}({listed})`", state=state)
