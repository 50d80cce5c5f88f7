"""`signature`: the passage shows the parameters that a function had, and it has others."""

import re
from collections.abc import Iterable, Iterator

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import lines_with
from stilltrue.masking import masked
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.rewriting.markup import as_text
from stilltrue.prose.rewriting.signatures import signature_rewrites
from stilltrue.prose.rules.rule import Objection, SymbolChange
from stilltrue.prose.rules.symbol_changes import changed_extents, objections_to_symbol
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.parameters import Parameter, all_fit, brackets_after
from stilltrue.prose.text.spans import name_parts

_TYPE_VARIABLE = regex(r"\b[A-Z]\b")  # which the sentence would use without declaring it
_RUBY_DEFAULT = regex(r"""\w+: (?:-?\d[\d._]*|nil|true|false|:\w+|\[\]|"[^"]*"|'[^']*')""")
# Callers may still give the parts of these one by one. Nor does a name of one letter tell a reader more.
_TELL_NOTHING = frozenset({"args", "params", "input"})


def _parameters(own: str, code: str) -> list[Parameter] | None:
    return brackets.parameters if (brackets := brackets_after(own, code)) else None


def _spelled_for(call: str, parameter: Parameter) -> str:
    """Its name, marked as optional if it has a default: with `?` where the call does so, else with `=…`."""
    if not parameter.default and not _RUBY_DEFAULT.fullmatch(parameter.text):
        return parameter.name
    return parameter.name + ("?" if re.search(r"\w\?", call) else "=…")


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
    text, naming, _, before, now = change
    is_function = before.symbol and before.symbol.kind == "function"
    found = is_function and looks_at(naming) and _signature(naming, before.code, now.code)
    if not found:
        return []
    is_verbatim = text[naming.start : naming.end] == naming.text
    rewrites = signature_rewrites(naming, name_parts(naming.name)[-1], before.code, now.code)
    had, has = ({each.name for each in _parameters(before.name, side.code) or ()} for side in (before, now))
    stays_false = any(lines_with(each, text[naming.end : naming.sentence[1]]) for each in had - has)
    tells_nothing = any(len(each.partition(" ")[0]) == 1 or each in _TELL_NOTHING for each in has - had)
    is_generic = any(_TYPE_VARIABLE.search(new) for *_, new in rewrites) and not _TYPE_VARIABLE.search(
        naming.text
    )
    is_fit = is_verbatim and not (stays_false or tells_nothing or is_generic)
    return [found._replace(file=now.path, rewrites=as_text(text, rewrites) if is_fit else ())]


def _signature(mention: Mention, before: str, now: str) -> Objection | None:
    own = name_parts(mention.name)[-1]
    shown, had, has = (_parameters(own, code) for code in (mention.text, before, now))
    if not shown or not had or has is None:
        return None
    # Types, question marks or a result make it the declaration itself, and no example of a call.
    is_whole = len(shown) == len(had) and bool(re.search(r"[?:]|->|→", mention.text.partition("(")[2]))
    if not all_fit(shown, had, is_whole) or all_fit(shown, has, is_whole):
        return None
    still_works = has[: len(had)] == had and all(each.default for each in has[len(had) :])
    return now_with(mention, _as_shown(mention), had, has)._replace(is_weak=still_works)


def now_with(mention: Mention, about: str, had: list[Parameter], has: list[Parameter]) -> Objection:
    """Say which parameters the mention's function has now."""
    own = name_parts(mention.name)[-1]
    same_names = [each.name for each in had] == [each.name for each in has]
    listed = ", ".join(each.text if same_names else _spelled_for(mention.text, each) for each in has)
    state = masked(f"({', '.join(each.text for each in has)})")
    return Objection(mention, about, f"it is now `{own}({listed})`", state=state)
