"""Tell whether a name that has left the code was the program's own. If that is unsure, no note is marked.

Code is full of words that mean something without it: another program's flags and variables, the values in
its examples, and local variables that happen to be called like something in a note.
"""

from collections.abc import Iterator
from posixpath import dirname

from stilltrue.codebase.history.successors import name_words
from stilltrue.codebase.history.word_index import WordIndex, endings, source_words, spellings
from stilltrue.codebase.history.words import lines_with, may_declare
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.literals.command_lines import flags
from stilltrue.codebase.literals.manifests import DEPENDENCY_FILES, dependencies
from stilltrue.codebase.literals.roles import is_chore, is_sample
from stilltrue.paths import file_name
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.lapses import own_names, program_key, whole_text
from stilltrue.prose.text.commands import program_of
from stilltrue.prose.text.mentions import Mention

MOST_FILES_READ = 20
# Variables of the environment that go on working when our code stops reading them.
OF_OTHER_PROGRAMS = regex(
    r"(?:NODE|NPM|RUST|RUSTC|CARGO|PYTHON|PIP|UV|CGO|JAVA|GIT|GITHUB|GH|DOCKER|AWS|XDG|LC|LD|SSH|OTEL)_"
    r"|(?:HTTPS?|NO|ALL)_PROXY$|(?:NO|FORCE)_COLOR$"
)
_IN_MANY_NAMES = frozenset(
    "rs rust py python go js ts node core cli api sdk app lib client server utils common types config".split()  # noqa: SIM905
)
_NUMBERED = regex(r"[a-z](?=.*-).*\d")  # a model, a region, a platform or a sample id

# These are for lines with `\0` in place of the word.
_PLACEHOLDER = regex(r"(?<![\w$])<\0>|\{\0\}")
_LOCAL = regex(
    r"^\s+(?:let(?: mut)?|const|var|local) \0(?!.*(?:=>|function))|^\s+\0\s*(?::?=|,?\s*$)"
    r"|\((?:[^()]*,)?\s*\0\s*(?::[^=,)]*|[\w *.\[\]]*)[,)]"
)
_WHOLE_STRING = regex(r"""["'`](?:[\w.-]*\.)?\0(?:["'`]|,\w+")|env\.\0""")
_ENDS_A_STRING = regex(r"""["'`}]\0["'`]""")
_IN_A_SCRIPT = regex(r"\$\{?\0|^\s*(?:-\w ?\| ?)?\0(?:=\*)?\s*[)|]")
_HANDED_ON = regex(r"""\0["']\]\s*=[^=]|(?i:setenv|set_var|\.env)\(\s*["']\0|^\s*export \0=""")
_SETTINGS = regex(r"\.(?:json|ya?ml|toml|xml)$")
_KEY = regex(r"""^\W*\0["']?\s*[:=\]]""")


def versions_holding(code: WordIndex, word: str, steps: tuple[int, ...]) -> Iterator[tuple[str, str, str]]:
    """Each spelling of the word, with a file that had it at one of the steps, and that file's code then."""
    for step in dict.fromkeys(steps):
        for each in spellings(word):
            for path in code.suspects(each, step)[:MOST_FILES_READ]:
                # A page may keep a name alive, but it is as often a generated report.
                if code.holds(path, each, step) and not path.endswith(".html"):
                    yield each, path, code.text(path, step)


def was_surely_ours(
    context: NoteContext, code: WordIndex, mention: Mention, word: str, steps: tuple[int, ...], home: str
) -> bool:
    """Whether the program defined or read the word at one of the steps. `home` has its definition, if any."""
    if _means_something_else(code, mention, word):
        return False
    if not home and (is_spelled_otherwise(code, word) or _is_built_from_parts(code, word)):
        return False
    is_flag, was_string = word.startswith("--"), False
    if home and not is_flag and (not is_sample(home) or _is_named(context, home)):
        return True
    for spelled, path, text in versions_holding(code, word, steps):
        is_named = _is_named(context, path)
        if not is_named and (is_sample(path) or is_chore(path)):
            continue
        if is_flag and word.startswith("--no-") and word[5:] in flags(code.text(path, code.tip)):
            return False  # many parsers derive it
        lines = [line for line in lines_with(spelled, text) if not _HANDED_ON.search(line)]
        if word[2:] in flags(text) if is_flag else _declares(spelled, path, lines, is_named):
            return True
        if (spelled == word or (is_flag and "-" in spelled)) and not _SETTINGS.search(path):
            is_read = not language_of(path) and any(map(_IN_A_SCRIPT.search, lines))
            was_string = was_string or is_read or any(map(_WHOLE_STRING.search, lines))
    # A string that the tests still expect is mostly put together from parts now, or comes from outside.
    return was_string and not code.is_tested(word)


def is_spelled_otherwise(code: WordIndex, key: str) -> bool:
    """Whether today's source has a word from which a serializer may derive the key."""
    return any(language_of(path) for word in source_words(key) for path in code.holders_today(word))


def _is_built_from_parts(code: WordIndex, word: str) -> bool:
    """Whether the code quotes the name's end, to which it may add a prefix."""
    files = ((end, path) for end in endings(word) for path in code.holders_today(end)[:MOST_FILES_READ])
    return any(
        _ENDS_A_STRING.search(line)
        for end, path in files
        for line in lines_with(end, code.text(path, code.tip))
    )


def library_that_came(code: WordIndex, step: int, path: str) -> str:
    """A dependency named after the project, if the step that deleted the file brought one. Else ""."""

    def search() -> str:
        changed = [each.path for each in code.changes_at(step) if each.path.endswith(DEPENDENCY_FILES)]
        had, has = (
            {name for each in changed for name in dependencies(each, whole_text(code, each, at))}
            for at in (step - 1, step)
        )
        if has <= had:  # and so the answer outlasts an edit to today's manifests
            return ""
        # A plugin is named after its host, as the host's other plugins are.
        own = (
            {word for name in own_names(code, at_root=True) for word in name_words(name)}
            - had
            - _IN_MANY_NAMES
        )
        came = (name for name in sorted(has - had) if program_key(name) not in own_names(code))
        return next((name for name in came if not own.isdisjoint(name_words(name))), "")

    return "" if code.blob(path, step) else code.remember(("library", step), search)


def _means_something_else(code: WordIndex, mention: Mention, word: str) -> bool:
    """Whether the mention's own words show it to be a placeholder, a sample value or another program's."""
    if OF_OTHER_PROGRAMS.match(word) or _NUMBERED.match(word):
        return True
    if word[0].islower() and any(map(_PLACEHOLDER.search, lines_with(word, mention.text))):
        return True
    program = program_of(mention.text) if word.startswith("--") else ""
    return bool(program) and program_key(program) not in own_names(code) and not code.paths_named(program)


def _is_named(context: NoteContext, path: str) -> bool:
    """Whether the note names the file, or lies beside it in a folder of the repo."""
    return file_name(path) in context.note.text or "" != context.home.folder == dirname(path)


def _declares(word: str, path: str, lines: list[str], with_locals: bool) -> bool:
    if _SETTINGS.search(path):
        return any(map(_KEY.search, lines))
    is_lasting = with_locals or not word.lstrip("_")[:1].islower() or not language_of(path)
    kept = (line for line in lines if is_lasting or not _LOCAL.search(line))
    return any(may_declare(word, line.replace("\0", word)) for line in kept)
