"""`members`: a list or a count had all the members of an enum, a list or a union, or all the subcommands.

It has not now.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from stilltrue.codebase.history.successors import name_words
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import lines_with
from stilltrue.codebase.literals.command_lines import COMMAND_SIGNS, kebab, subcommands
from stilltrue.codebase.literals.groups import Groups, groups, plain_name
from stilltrue.codebase.literals.roles import is_source
from stilltrue.masking import MASK, may_be_credential
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.lapses import step_of_present
from stilltrue.prose.binding.window import Window
from stilltrue.prose.rewriting.markup import can_be_shown
from stilltrue.prose.rewriting.members import as_listed, member_rewrites
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.lists import COUNT_WORDS
from stilltrue.prose.text.mentions import Mention
from stilltrue.vault.note import Note

_SUBCOMMANDS = "subcommands"  # the name of the group that a file's subcommands make
_PARSER_WORDS = ("Subcommand", "add_parser", "commander", "click", "typer")
_ANY_MEMBERS = ("variants", "members", "values", "cases", "entries", "kinds", "types", "options", "items")
_IN_MANY_NAMES = frozenset({"type", "kind", "enum"})
_MOST_TERMS, _MOST_FILES, _MOST_SHOWN = 5, 32, 5
_NEAR = 600  # characters from a list, within which a new member counts as listed


class _Change(NamedTuple):
    """A group that the note had right, and that has other members today."""

    name: str
    path: str
    step: int
    before: tuple[str, ...]
    now: tuple[str, ...]


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return [_about(mention)]


def _about(mention: Mention) -> str:
    return " ".join(sorted(mention.terms) if mention.form == "list" else [mention.text, mention.terms[0]])


def depends_on(mention: Mention) -> Iterable[str]:
    if mention.form == "list":
        return (word for term in mention.terms[:_MOST_TERMS] for word in _spellings(term))
    names = _counted(mention.terms)
    return (*names, "enum", "Enum", *(_PARSER_WORDS if _SUBCOMMANDS in names else ()))


@lru_cache(maxsize=2**14)
def _spellings(term: str) -> tuple[str, ...]:
    parts = kebab(term).split("-")
    snake = "_".join(parts)
    return (*dict.fromkeys([term, snake, snake.upper(), "".join(map(str.capitalize, parts))]),)


@lru_cache(maxsize=2**12)
def _counted(terms: tuple[str, ...]) -> tuple[str, ...]:
    """What the group may be called that a count is of: "5 log levels" may be `LogLevel` or `LEVELS`."""
    noun, first, *named = terms
    noun, first = noun.lower(), first.lower()
    if noun in ("commands", _SUBCOMMANDS):
        return _SUBCOMMANDS, *named
    one = re.sub(r"(?<=ss|us|ch|sh)es$|s$", "", re.sub(r"ies$", "y", noun)).capitalize()
    names = [first.capitalize() + one, f"{first}_{noun}".upper()] if first else []
    if noun in _ANY_MEMBERS:
        return (*named, *names, *([first.capitalize()] if first else []))
    own = [name for name in named if one.lower() in name.lower()]
    return (*own, *names, one, f"{one}Kind", f"{one}Type", noun.upper())


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[Objection]:
    window = context.window(code, mention)
    if window.first == code.tip and code.is_diff:
        return
    if mention.form == "list":
        listed = {*map(plain_name, mention.terms)}
        files = _holders(code, window, map(_spellings, mention.terms[:_MOST_TERMS]))
        change = _change(code, window, files, lambda _, members: {*map(plain_name, members)} == listed)
        found = change and _against_list(code, context.note, mention, change)
    else:
        names, count = _counted(mention.terms), int(COUNT_WORDS.get(mention.text.lower(), mention.text))
        files = code.remember(("counted", names, window.first), partial(_declarers, code, window, names))
        change = _change(code, window, files, lambda name, members: name in names and len(members) == count)
        found = change and _against_count(mention, change)
    if found and change and mention.form == "list" and _may_be_credentials(change):
        said = f"{_subject(change)} has changed, and is not shown as it may hold a credential"
        found = found._replace(now=said, state=MASK, rewrites=())
    if found and can_be_shown(found.now):
        yield found._replace(form=mention.form)


def _may_be_credentials(change: _Change) -> bool:
    """Those of `API_KEYS` may be. The members of a type, such as a lexer's `Token`, are only names."""
    is_type = change.name[0].isupper() and not change.name.isupper()
    return not is_type and any(may_be_credential(change.name, each) for each in change.now)


def _holders(code: WordIndex, window: Window, terms: Iterable[Sequence[str]]) -> list[str]:
    """The changed source files that held some spelling of every term."""
    files = sorted(code.suspects_of_all(terms, window.first))
    return [path for path in files if is_source(path) and code.has_changed(path, window.first)]


def _declarers(code: WordIndex, window: Window, names: tuple[str, ...]) -> list[str]:
    """The changed files that may declare a group with one of the names."""
    files = set(_holders(code, window, [_PARSER_WORDS]) if _SUBCOMMANDS in names else ())
    for name in (name for name in names if name != _SUBCOMMANDS):
        # A constant's name is rare, but any file may use a type's.
        holders = _holders(code, window, [[name]] if name.isupper() else [[name], ["enum", "Enum"]])
        files.update(code.declarers(name, window.first, holders[:_MOST_FILES]))
    return sorted(files)


def _groups(code: WordIndex, path: str, step: int) -> Groups:
    return {
        **code.found_in(path, step, groups),
        _SUBCOMMANDS: tuple(code.found_in(path, step, subcommands, COMMAND_SIGNS)),
    }


def _change(
    code: WordIndex, window: Window, files: list[str], fits: Callable[[str, tuple[str, ...]], bool]
) -> _Change | None:
    """Find the group that fitted when the note was written. If any fits today, the note may mean that."""
    files = files if len(files) <= _MOST_FILES else []
    fitted = (
        (path, step, name, members)
        for path in files
        if any(_groups(code, path, code.tip).values())  # which spares reading most old versions
        for step in dict.fromkeys((window.first, window.days_later))
        for name, members in _groups(code, path, step).items()
        if fits(name, members) and _members(code, path, name, code.tip)
    )
    found = next(fitted, None)
    if not found or any(fits(*group) for path in files for group in _groups(code, path, code.tip).items()):
        return None
    path, step, name, members = found
    last = step_of_present(code, path, step, partial(_members, code, path, name))
    return _Change(name, path, last, members, _groups(code, path, code.tip)[name])


def _members(code: WordIndex, path: str, name: str, step: int) -> set[str]:
    return set(_groups(code, path, step).get(name, ()))


def _subject(change: _Change) -> str:
    return f"`{change.path}`" if change.name == _SUBCOMMANDS else f"`{change.name}`"


def _shown(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_SHOWN} more" if len(names) > _MOST_SHOWN else ""
    return ", ".join(f"`{name}`" for name in names[:_MOST_SHOWN]) + more


def _against_list(code: WordIndex, note: Note, mention: Mention, change: _Change) -> Objection | None:
    text = note.text
    had, has = ({*map(plain_name, members)} for members in (change.before, change.now))
    added = as_listed(
        mention.terms, change.before, [each for each in change.now if plain_name(each) not in had]
    )
    lost = [term for term in mention.terms if plain_name(term) not in has]
    kept = [term for term in mention.terms if term not in lost]
    near = text[max(0, mention.start - _NEAR) : mention.end + _NEAR]
    marked = {
        plain_name(each.replace(" ", "")) for each in re.findall(r"""(?<=[`"'*])[\w .:+-]+(?=[`"'*])""", near)
    }
    is_named_near = marked.issuperset(map(plain_name, added))
    if not lost and is_named_near:
        return None
    # `InMemory` may be `in_memory` or `in-memory` to a user, so only the code can say.
    is_read = all(lines_with(name, code.text(change.path, code.tip)) for name in added)
    # A note that has the new members elsewhere was edited for them, and left this list as it is.
    is_left_on_purpose = not lost and all(
        re.search(rf"(?i)(?<![\w-]){re.escape(each)}(?![\w-])", text) for each in added
    )
    clauses = [f"now also has {_shown(added)}"] * bool(added) + [f"no longer has {_shown(lost)}"] * bool(lost)
    return Objection(
        mention,
        _about(mention),
        f"{_subject(change)} {', and '.join(clauses)}",
        change.path,
        change.step,
        is_weak=is_left_on_purpose,
        state=" ".join(sorted(has)),
        rewrites=tuple(member_rewrites(text, mention.sentence, {*mention.terms}, kept, added))
        if is_read and _is_meant_whole(note, mention, change.name, len(added))
        else (),
    )


def _is_meant_whole(note: Note, listing: Mention, group: str, added: int) -> bool:
    """Whether the list is meant to have all of this group. Many lists are alike, or a part on purpose.

    It is if its passage names the group. Else it may lack only one member, and its items must be written as
    code or be called as the group is.
    """
    if lines_with(group, note.text[slice(*listing.passage)]):
        return True
    lead = note.text[listing.sentence[0] : listing.start]
    said, own = ({word.removesuffix("s") for word in name_words(each)} for each in (lead, group))
    is_code = listing.text[0] in "`\"'" and (lead.count("`") < 2 or group == _SUBCOMMANDS)
    return added < 2 and (is_code or not said.isdisjoint(own - _IN_MANY_NAMES))


def _against_count(mention: Mention, change: _Change) -> Objection:
    old, new = len(change.before), len(change.now)
    counted = _SUBCOMMANDS if change.name == _SUBCOMMANDS else "members"
    return Objection(
        mention,
        _about(mention),
        f"{_subject(change)} now has {new} {counted}, not {old}",
        change.path,
        change.step,
        state=str(new),
    )
