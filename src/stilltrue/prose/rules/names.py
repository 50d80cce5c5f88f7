"""`gone` and `renamed`: a name that the code had, and has now at most in comments and tests."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from stilltrue.codebase.history.moves import whereabouts
from stilltrue.codebase.history.word_index import WordIndex, spellings, twins
from stilltrue.codebase.history.words import is_code, is_quoted, lines_with, may_declare
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.symbols.formats import KEYS, format_of
from stilltrue.codebase.symbols.sources import has_symbols
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import Located, NoteContext
from stilltrue.prose.binding.definitions import Definition, Fate, definitions, fate_of, homes
from stilltrue.prose.binding.window import Window
from stilltrue.prose.doubt import GONE, RENAMED, Objection
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import is_compound, name_parts

_MOST_FILES_READ = 20
_MANIFEST = regex(r"(?:^|/)(?:Cargo\.toml|package\.json|pyproject\.toml|Gemfile)$")
_DEPENDENCY = regex(r"""^\s*(?:gem )?["']?\0(?!.*path\s*=)(?:.*["'=][\^~>= ]*\d+[."']|.*workspace)""")


class _Loss(NamedTuple):
    step: int
    files: list[str]  # those that held the word until then


def gone(case: NoteContext, code: WordIndex, mention: Mention) -> Objection | None:
    window, own = case.window(code, mention), name_parts(mention.name)[-1]
    for word in mention.words if mention.form != "fence" else ():
        if not (is_compound(word) or "-" in word or word == mention.name):
            continue
        if any(each.has_today(word) for each in case.repos_for(mention)):
            continue
        if (loss := _loss(code, word, window.first)) and _was_ours(code, word, window, loss):
            was = definitions(code, word, homes(code, word, loss.step - 1), loss.step - 1)
            if was or is_compound(word) or "-" in word:
                fate = fate_of(code, was[0]) if len(was) == 1 else None
                return _objection(case, code, mention, word, word, loss.step, fate)
    return _member_gone(case, code, mention) if own != mention.name else None


def _loss(code: WordIndex, word: str, since: int) -> _Loss | None:
    """The last step that took the word out of code. A file that git lacks may have got it since."""
    departures = [(*place, each) for each in spellings(word) for place in code.departures(each, since)]
    for step in sorted({step for step, _, _ in departures}, reverse=True):
        files = [path for at, path, each in departures if at == step and code.holds(path, each, step - 1)]
        if files:
            code.require_readable(step - 1)
            return _Loss(step, files)
    code.require_readable(since)
    return None


def _was_ours(code: WordIndex, word: str, window: Window, loss: _Loss) -> bool:
    """What the code only used, such as a library's function, lives on without it."""
    was_quoted = False
    for step in dict.fromkeys((window.first, min(window.last, loss.step - 1))):
        for each in spellings(word):
            for path in code.suspects(each, step)[:_MOST_FILES_READ]:
                # A page may keep a name alive, but it is as often a generated report.
                is_source = code.holds(path, each, step) and not path.endswith(".html")
                text = code.text(path, step) if is_source else ""
                if _MANIFEST.search(path) and any(map(_DEPENDENCY.search, lines_with(each, text))):
                    return False
                if may_declare(each, text):
                    return True
                was_quoted = was_quoted or is_quoted(each, text)
    return was_quoted and not any(map(code.holders_today, twins(word)))


def _member_gone(case: NoteContext, code: WordIndex, mention: Mention) -> Objection | None:
    """`Queue::drain` may be gone though other things are still drained."""
    own = name_parts(mention.name)[-1]
    left = {path for _, path in code.departures(own, case.window(code, mention).first)}
    if not left or not any(
        left.intersection(each.paths) and _may_have_left(code, mention.name, each)
        for each in case.homes(mention)
    ):
        return None
    if definitions(code, mention.name, homes(code, mention.name, code.tip), code.tip):
        return None
    found = case.define(mention)
    if not found or found[0] is not code or len(found[1].symbol.parts) < 2:
        return None
    if format_of(found[1].path) == KEYS and _is_still_read(code, mention.name):
        return None
    fate = fate_of(code, found[1])
    renamings = [place.step for place in fate.places if place.symbol.parts[-1] != own]
    step = renamings[0] if renamings else fate.lost
    if step is None or _was_inherited(code, own, step):
        return None
    return _objection(case, code, mention, mention.name, own, step, fate)


def _is_still_read(code: WordIndex, key: str) -> bool:
    """A file of settings may stop giving a key that the source still has, under a type of another name."""
    *_, owner, own = name_parts(key)
    files = filter(language_of, sorted({*code.holders_today(owner)} & {*code.holders_today(own)}))
    return any(code.may_declare(path, own, code.tip) for path in files)


def _may_have_left(code: WordIndex, name: str, then: Located) -> bool:
    """By the indented text alone, which spares most of the parsing."""
    *_, owner, own = name_parts(name)

    def is_member(path: str, step: int) -> bool:
        heads = (
            line for line in code.extract(path, own, step).split("\n") if re.match(r"func \(|\w.*::", line)
        )
        return any(owner in line for line in heads) or may_declare(own, code.extent(path, owner, step))

    if not all(map(language_of, then.paths)):
        return True
    return any(is_member(path, then.step) and not is_member(path, code.tip) for path in then.paths)


def _was_inherited(code: WordIndex, own: str, step: int) -> bool:
    """If the commit left as many members of that name as it found, ours may have gone to a base class."""
    files = [path for path in code.suspects(own, step - 1) if step in code.changes(path, step - 1)]

    def count(at: int) -> int:
        declaring = code.declarers(own, at, filter(has_symbols, files))
        blobs = ((path, code.blob(path, at) or "") for path in declaring)
        return sum(each.parts[-1] == own for blob in blobs for each in code.file(*blob).outline.symbols)

    return count(step) >= count(step - 1)


def _took_its_file(code: WordIndex, word: str, now: Definition) -> bool:
    """Any two lines like `mod queue;` are alike, so only the file can tell that a module was renamed."""
    named = (*code.paths_named(f"{word}.rs"), *code.paths_named(word))
    files = [path for path in named if now.symbol.kind == "module" and code.has(path, now.step - 1)]
    moved = (whereabouts(code, path, now.step - 1)[1] for path in files if not code.has(path, now.step))
    return not files or any(path and PurePosixPath(path).stem == now.symbol.parts[-1] for path in moved)


def _objection(
    case: NoteContext, code: WordIndex, mention: Mention, name: str, word: str, step: int, fate: Fate | None
) -> Objection:
    case.watched.update(place.path for place in (fate.places if fate else ()))
    now: Definition | None = fate.places[-1] if fate and fate.lost is None else None
    if (
        not now
        or now.symbol.parts[-1] == word
        or not is_code(now.path)
        or not _took_its_file(code, word, now)
    ):
        return Objection(GONE, mention, name, f"`{name}` is gone from the code", step=step)
    new = now.symbol.parts[-1]
    # With another owner, or with more that is false in it, the span needs more than this one word.
    is_enough = fate and (now.symbol.parts[:-1] == fate.places[0].symbol.parts[:-1] or mention.name == word)
    replacement = re.sub(rf"(?<![\w$]){re.escape(word)}(?![\w$])", lambda _: new, mention.text)
    said = f"`{name}` is now `{new if name == word else now.symbol.name}`"
    return Objection(RENAMED, mention, name, said, replacement if is_enough else None, step)
