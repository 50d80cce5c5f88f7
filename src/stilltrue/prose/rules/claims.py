"""What a passage claims of a symbol that it names, held against two versions of that symbol."""

from collections.abc import Iterator

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import lines_with
from stilltrue.codebase.literals.bindings import bindings
from stilltrue.codebase.literals.roles import is_source
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import Definition, fate_of, first_step, homes, source_of
from stilltrue.prose.binding.excerpts import quoted_lines, squeezed
from stilltrue.prose.binding.symbol_text import SymbolText
from stilltrue.prose.doubt import DETAIL, Objection
from stilltrue.prose.rules.details import LEAST_MEMBERS, detail, members
from stilltrue.prose.rules.quotes import misquoted
from stilltrue.prose.rules.signatures import shows_parameters, signature
from stilltrue.prose.rules.statements import stated
from stilltrue.prose.rules.values import changed_value
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import atoms, name_parts

_LINES_A_MEMBER = 8
_MOST_SUSPECTS = 12
_IN_A_LIST = regex(
    r"`(?:\s*+(?:[,/+]|and|or)[\s+]*+(?:and |or )?+`[^`]++`)*?\s*+(?:[,/+]|and|or)\s*+(?:and |or )?+`"
)


def objections(
    text: str, naming: Mention, passage: list[Mention], before: SymbolText, now: SymbolText
) -> Iterator[Objection]:
    """`naming` is the mention of the symbol, and `text` is the note's."""
    if before.code == now.code:
        return
    is_function = before.symbol and before.symbol.kind == "function"
    if is_function and (found := signature(naming, before.code, now.code)):
        yield found
    for each in passage:
        if each.form == "fence":
            found = misquoted_in(each, before, now) if each.end == naming.passage[1] else None
        else:
            found = revalued(text, each, passage, before, now) if each.name else None
            found = found or (None if _are_listed_together(text, naming, each) else detail(each, before, now))
        yield from filter(None, [found])
    yield from filter(None, [members(naming, passage, before, now)])


def _are_listed_together(text: str, one: Mention, other: Mention) -> bool:
    """Then neither is said of the other."""
    first, second = sorted((one, other), key=lambda mention: mention.start)
    return first != second and bool(_IN_A_LIST.fullmatch(text, first.end, second.start))


def revalued(
    text: str, mention: Mention, passage: list[Mention], before: SymbolText, now: SymbolText
) -> Objection | None:
    own = name_parts(mention.name)[-1]
    if not (had := bindings(own, before.code)):
        return None
    said, has = stated(text, mention, passage), bindings(own, now.code)
    found = changed_value(text, mention, said, had, has, now.code)
    # With no symbol, other files may define the name too.
    return found if not found or (now.symbol and is_source(now.path)) else found._replace(is_weak=True)


def misquoted_in(fence: Mention, before: SymbolText, now: SymbolText) -> Objection | None:
    lines, own = quoted_lines(fence, before.path, before.file), squeezed(before.code)
    lost = [spelled for line, spelled in lines.items() if line in own and line not in now.file]
    return misquoted(fence, now.path, lost) if lost else None


def claims(case: NoteContext, naming: Mention) -> Iterator[tuple[WordIndex, Objection]]:
    """The same through history, from each mention's day to today."""
    if not _may_be_false(case, naming) or not (found := case.define(naming)):
        return
    code, definition = found
    fate = fate_of(code, definition)
    case.watched.update(place.path for place in fate.places)
    passage = _said_of(case, naming)
    written = {each: max(definition.step, case.window(code, each).first) for each in passage}

    def version(place: Definition) -> SymbolText:
        return SymbolText(place.path, source_of(code, place), place.symbol)

    def between(since: int, until: int) -> dict[str, Objection]:
        before, now = fate.at(code, since), fate.at(code, until)
        found = (
            objections(case.note.text, naming, passage, version(before), version(now))
            if before and now
            else ()
        )
        return {
            f"{each.mention.start} {each.about}": each for each in found if written[each.mention] == since
        }

    for since in sorted(set(written.values())):
        steps = [step for step in fate.changes(code) if step > since]
        for key, objection in between(since, code.tip).items() if steps else ():
            quoted = objection.mention
            left = {
                step for atom in atoms(quoted.text, quoted.name) for step, _ in code.departures(atom, since)
            }
            likely = (
                [step for step in steps if step in left]
                if objection.kind == DETAIL and quoted != naming
                else []
            )
            step = first_step(likely or steps, lambda step: key in between(since, step))  # noqa: B023
            # A symbol that is still there is not in doubt itself. What is said of its user is.
            is_symbol = objection.kind == DETAIL and any(case.homes(quoted, today=True))
            yield code, objection._replace(step=step, mention=naming if is_symbol else quoted)


def _said_of(case: NoteContext, naming: Mention) -> list[Mention]:
    """No anchor tells that the passage is about this name, so that must lead it, or lead in its sentence."""
    passage = case.neighbours(naming)
    if next((each for each in passage if each.name and each.words), None) == naming:
        return passage
    return [each for each in passage if each.sentence == naming.sentence and each.start >= naming.start]


def _may_be_false(case: NoteContext, naming: Mention) -> bool:
    """Parsing is dear, and the indented text below a definition mostly shows that nothing quoted has left."""
    own, spans = (
        name_parts(naming.name)[-1],
        (each for each in _said_of(case, naming) if each.form == "span"),
    )
    quoted = {atom for each in spans for atom in atoms(each.text, each.name)} - {own}
    is_call = naming.form == "span" and shows_parameters(naming)
    is_list = len(quoted) >= LEAST_MEMBERS and own[:1].isupper()
    for code in case.repos_for(naming) if own in naming.words and (quoted or is_call) else ():
        since = case.window(code, naming).first
        files = code.suspects(own, since)
        case.watched.update(files if len(files) <= _MOST_SUSPECTS else homes(code, naming.name, since))
        if not is_call and not is_list:
            files = sorted({path for atom in quoted for _, path in code.departures(atom, since)} & {*files})
        elif len(files) > _MOST_SUSPECTS:
            files = homes(code, naming.name, since)
        for path in files:
            then = code.extent(path, own, since) if code.changes(path, since) else ""
            if not then or then == (now := code.extent(path, own, code.tip)):
                continue
            had = [atom for atom in quoted if lines_with(atom, then)]
            if (is_call and not now) or (is_call and signature(naming, then, now)):
                return True
            if is_list and len(had) >= LEAST_MEMBERS and then.count("\n") <= _LINES_A_MEMBER * len(had):
                return True
            if any(not lines_with(atom, now) or bindings(atom, then) != bindings(atom, now) for atom in had):
                return True
    return False
