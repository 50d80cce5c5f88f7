"""`path_moved` for a file that the program reads or writes, and whose path its source spells out.

Git seldom tracks such a file, so the proof is that the source has put another folder before its name.
"""

import re
from collections.abc import Iterable, Iterator

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import lines_with
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.literals.roles import is_source
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.doubt import PATH_MOVED
from stilltrue.prose.rewriting.markup import as_text
from stilltrue.prose.rules.paths import moved_to
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.mentions import Mention

_PATH = regex(
    r"(?:~/|\./)?(?P<path>(?:[\w.-]+/)*?\.?(?P<folder>\w[\w-]{2,})[\w.-]*/(?P<stem>\w[\w-]{2,})\.[\w.]+)"
)
_FOLDERS = regex(r"(?<![\w.-])(?:\./)?((?:[\w.-]++/)++)\0(?![/-]|\.\w)")
_NEAR = 300  # characters, within which the new path would stand twice
_MOST_FILES = 60


def looks_at(mention: Mention) -> bool:
    return not language_of(mention.file) and bool(_PATH.fullmatch(mention.file))


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return [mention.file]


def depends_on(mention: Mention) -> Iterable[str]:
    return found.group("folder", "stem") if (found := _PATH.fullmatch(mention.file)) else ()


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[Objection]:
    since, written = context.window(code, mention).first, _PATH.fullmatch(mention.file)
    if not written or context.locate(mention, today=True):
        return
    if move := code.remember(("quoted path", written["path"], since), lambda: _move(code, written, since)):
        text, old, (step, file, new) = context.note.text, written["path"], move
        start = text.find(old, mention.start, mention.end)
        if start >= 0 and new not in text[slice(*mention.passage)]:
            said = f"in `{file}`, {moved_to(old, new)}"
            is_listed = new in text[max(0, start - _NEAR) : start + _NEAR]
            rewrites = () if is_listed else as_text(text, [(start, start + len(old), new)])
            # If git had the file, its loss is the usual proof. The source then only shows that the file
            # does not live on at a path that is ignored now.
            form = "" if context.locate(mention) else "quoted path"
            yield Objection(
                mention, mention.file, said, file, step, PATH_MOVED, state=new, rewrites=rewrites, form=form
            )


def _move(code: WordIndex, written: re.Match[str], since: int) -> tuple[int, str, str] | None:
    """Find the step and the file that put one other path in its place. No source may still have the old."""
    old, folder, stem = written.group("path", "folder", "stem")
    places = {*code.departures(folder, since)} & {*code.departures(stem, since)}
    lost = sorted((place for place in places if is_source(place[1])), reverse=True)[:_MOST_FILES]
    moves: dict[str, tuple[int, str, str]] = {}
    for step, file in lost:
        if old in code.extract(file, old, step - 1):
            before, after = (_namesakes(code, file, old, at) for at in (step - 1, step))
            if old in before - after:
                moves |= {new: (step, file, new) for new in after - before - moves.keys()}
    if not moves:
        return None
    holders = {*code.holders_today(folder)} & {*code.holders_today(stem)}
    holders.update(file for _, file, _ in moves.values())
    today = {path for file in filter(is_source, holders) for path in _namesakes(code, file, old, code.tip)}
    standing = [move for new, move in moves.items() if new in today]
    return standing[0] if len(standing) == 1 and old not in today else None


def _namesakes(code: WordIndex, file: str, path: str, step: int) -> set[str]:
    """The paths in a source file that end in the same file's name."""
    return code.learned(path.rpartition("/")[2], file, code.version(file, step), _paths_to)


def _paths_to(code: WordIndex, name: str, file: str, blob: str | None) -> set[str]:
    lines = lines_with(name, code.text_of(file, blob))
    return {folders + name for line in lines for folders in _FOLDERS.findall(line)}
