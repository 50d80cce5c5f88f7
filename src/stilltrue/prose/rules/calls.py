"""`signature` in an example: its call or declaration fitted the function's parameters, and does not now."""

import re
from collections.abc import Iterable, Iterator

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.rules import signatures
from stilltrue.prose.rules.rule import Objection, SymbolChange
from stilltrue.prose.rules.symbol_changes import changed_extents, objections_to_symbol
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.parameters import Parameter, all_fit, brackets_after
from stilltrue.prose.text.spans import name_parts

_LONGEST_CALL = 1000
_DECLARING = regex(r"\b(?:fn|def|func|function) \Z")
_KEYWORD = regex(r"(\w+) ?=(?![=>])")
_NOT_ALL_SHOWN = regex(r"\.\.\.|…|//|/\*|#|(?:^|, *)\*")


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return [f"{name_parts(mention.name)[-1]}(…)"]


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[Objection]:
    own, since, text = name_parts(mention.name)[-1], context.window(code, mention).first, context.note.text

    def changed_parameters() -> list[tuple[str, str]]:
        extents = changed_extents(code, own, since, code.changed_holders(own, since))
        return [(then, now) for then, now in extents if _parameters(own, then) != _parameters(own, now)]

    changes = code.remember(("parameters", own, since), changed_parameters)
    if any(not now or _misfit(text, mention, then, now) for then, now in changes):
        yield from objections_to_symbol(context, code, mention, _compare)


def _compare(change: SymbolChange) -> Iterator[Objection]:
    text, mention, _, before, now = change
    is_function = before.symbol and before.symbol.kind == "function"
    if found := is_function and _misfit(text, mention, before.code, now.code):
        yield found._replace(file=now.path, form="call")


def _parameters(own: str, code: str) -> list[Parameter] | None:
    return brackets.parameters if (brackets := brackets_after(own, code)) else None


def _misfit(text: str, mention: Mention, before: str, now: str) -> Objection | None:
    own = name_parts(mention.name)[-1]
    call = text[mention.end - len(own) : mention.end + _LONGEST_CALL]
    shown, had, has = brackets_after(own, call), _parameters(own, before), _parameters(own, now)
    if not shown or had is None or has is None or _NOT_ALL_SHOWN.search(call[shown.start : shown.end]):
        return None
    is_declared = bool(_DECLARING.search(text[max(0, mention.start - 10) : mention.start]))
    if is_declared:
        # Whoever goes by it can do without an optional parameter that has come since.
        fitted = all_fit(shown.parameters, had, is_whole=True)
        fits = all_fit(shown.parameters, has, is_whole=False) or _has_all_by_name(shown.parameters, has)
    else:
        # Empty brackets are also how people name a function.
        fitted, fits = (bool(shown.pieces) and _accepts(each, shown.pieces) for each in (had, has))
    if not fitted or fits:
        return None
    return signatures.now_with(mention, f"{own}(…)", had, has)


def _has_all_by_name(shown: list[Parameter], declared: list[Parameter]) -> bool:
    """Whether they fit once the new optional parameters between them are left out."""
    names = {each.name for each in shown}
    return all_fit(shown, [each for each in declared if each.name in names or not each.is_optional], True)


def _accepts(declared: list[Parameter], arguments: list[str]) -> bool:
    """Whether a function with these parameters can be called so."""
    if any(re.search(r"\.\.\.|^\*", each.text) for each in declared):
        return True
    keywords = {found[1] for found in map(_KEYWORD.match, arguments) if found}
    count = len(arguments) - len(keywords)
    rest = declared[count:]
    if count > len(declared) or not keywords <= {each.name for each in rest}:
        return False
    return all(each.is_optional or each.name in keywords for each in rest)
