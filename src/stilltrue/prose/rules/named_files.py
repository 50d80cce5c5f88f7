"""`gone`, on thinner proof: a file that the note names had the name, and no code or test has it now.

That finds what the word index cannot: a name that only tests had, or a library's that the code only used.
"""

from collections.abc import Iterable, Iterator

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import is_quoted, is_test_code, may_declare
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import first_step
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import is_compound

_MOST_FILES = 80


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return mention.words


def depends_on(mention: Mention) -> Iterable[str]:
    return ()  # `names` looks up the same words


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[Objection]:
    if code.is_diff:  # which does not read the words of tests
        return
    since = context.window(code, mention).first
    for word in mention.words:
        if not (is_compound(word) or "-" in word) or code.has_today(word):
            continue
        holders = (path for path in _files(context, code, mention, word) if _lost(code, path, word, since))
        if not (path := next(holders, "")):
            continue
        if not any(each.has_today(word) or each.is_tested(word) for each in context.consult(mention)):
            step = first_step(code.changes(path, since), lambda at: not code.holds(path, word, at))  # noqa: B023
            yield Objection(mention, word, f"`{word}` is gone from `{path}`", path, step, form="named file")
            return


def _files(context: NoteContext, code: WordIndex, mention: Mention, word: str) -> Iterator[str]:
    """The files of its passage that lost a line with the word, and then the tests that the note is about."""
    if code.has_departed(word, since := context.window(code, mention).first):
        named = _named(context, code, context.neighbours(mention))
        yield from (path for path in named if code.has_lost(path, word, since))

    def tests() -> list[str]:
        files = _named(context, code, context.mentions)
        files += code.files_of(context.home.folder) if code.holds_vault else []
        return [*filter(is_test_code, dict.fromkeys(files))]

    yield from code.remember(("tests of", context.note.path, context.note.text), tests)


def _named(context: NoteContext, code: WordIndex, mentions: list[Mention]) -> list[str]:
    """The files that the mentions name, and those of each small folder that they name."""
    places = (context.locate(each) for each in mentions if each.file)
    found = (code.files_of(each.paths[0]) for each in places if each and each.code is code)
    return [path for files in found if len(files) <= _MOST_FILES for path in files]


def _lost(code: WordIndex, path: str, word: str, since: int) -> bool:
    """Whether the file had the word and has not. What a test only used may be its framework's."""
    if not code.changes(path, since) or not code.holds(path, word, since) or code.holds(path, word, code.tip):
        return False
    text = code.text(path, since)
    return not is_test_code(path) or may_declare(word, text) or is_quoted(word, text)
