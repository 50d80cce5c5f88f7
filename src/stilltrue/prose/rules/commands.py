"""`command`: a command has a target, script, feature, subcommand or flag that is no longer declared."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from stilltrue.codebase.history.word_index import WordIndex, spellings
from stilltrue.codebase.history.words import lines_with, places_of
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.literals.command_lines import COMMAND_SIGNS, FLAG_SIGNS, flags, subcommands
from stilltrue.codebase.literals.manifests import PACKAGE_FILES, TARGET_FILES, package_names, targets
from stilltrue.codebase.literals.roles import is_chore, is_source
from stilltrue.paths import folders_of
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.lapses import own_names, program_key, whole_text
from stilltrue.prose.binding.window import Window
from stilltrue.prose.rewriting.markup import can_be_shown
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.mentions import Mention

_FLAG, _SUBCOMMAND = "flag", "subcommand"
_CALLED = {"make": "make target", "just": "just recipe", "npm": "script", "cargo": "feature"}
# What a name may be that a sentence calls so, as in "the `tls` feature".
_NAMED_AS = {
    "the feature": ["cargo"],
    "the subcommand": [_SUBCOMMAND],
    "the target": ["make"],
    "the recipe": ["just"],
    "the script": ["npm"],
}
_TAKE_A_VALUE = (
    "-C",
    "-f",
    "-w",
    "-F",
    "--file",
    "--justfile",
    "--prefix",
    "--workspace",
    "--filter",
    "--cwd",
)
_SCRIPT = regex(r"^.+\.(?P<suffix>py|[cm]?[jt]s)$|^\w+(?:\.(?!exe$)\w+)+$")  # or a dotted module
_NAME = regex(r"[a-z][\w:-]+")
_FLAG_NAME = regex(r"--?([a-z][a-z\d-]+)(?:=.*)?")
_QUOTED = regex(r"""\0(?<=["'`]\0)(?:["'`|]| [<\[])""")
_SPELLED_FLAG = regex(r"\0(?:(?<=--\0)(?!-)|(?<!-\0): (?:\{\s*type:|Flags\.))")
_OF_COMMAND_LINE = regex(r"(?i)cli(?!ent)|cmd|command|main|\bapp\.|arg|opt|flag|pars|\bbin/|\bindex\.")
_DERIVING_PARSER = regex(r" (?:(?<=\bimport )|(?<=\bfrom ))(?:typer|tyro|cyclopts|fire|simple_parsing)\b")
_LEAST_LIKENESS = 12  # characters of a declaration, for another with the same ones to be its successor


class _Use(NamedTuple):
    """One name in a command."""

    sort: str  # _FLAG, _SUBCOMMAND, or the program that reads its file, as `make`
    name: str
    program: str = ""  # which must be the repo's own

    @property
    def about(self) -> str:
        return f"{self.sort} {self.name}"

    @property
    def words(self) -> list[str]:
        """Those that the line with its declaration has one of."""
        word = max(self.name.split(":"), key=len)
        if self.sort in _CALLED:
            return [word]
        return [*dict.fromkeys([*spellings(word), word.capitalize()])]


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return (use.about for use in _uses(mention.terms))


def depends_on(mention: Mention) -> Iterable[str]:
    uses = _uses(mention.terms)
    plain = (use._replace(name=use.name[3:]) for use in uses if use.name.startswith("no-"))
    return (word for use in (*uses, *plain) for word in use.words)


@lru_cache(maxsize=2**12)
def _uses(terms: tuple[str, ...]) -> list[_Use]:
    program, *words = terms
    if program.startswith("-"):
        return [_Use(_FLAG, program.lstrip("-"))]
    if program in _NAMED_AS:
        return [_Use(sort, words[0]) for sort in _NAMED_AS[program]]
    if program == "the features of":
        return [_Use("cargo", name, program_key(words[0])) for name in words[1:]]
    own = [*takewhile("--".__ne__, words)]
    if program in ("make", "just"):
        names = takewhile(_NAME.fullmatch, _without_options(own))
        return [_Use(program, name) for name in names][: 1 if program == "just" else None]
    if program in ("npm", "pnpm", "yarn", "bun"):
        # Without `run`, a word may be the program's own command.
        first, second, *_ = *_without_options(own), "", ""
        is_script = first in ("start", "test") if program == "npm" else program != "bun"
        script = [second] if first in ("run", "run-script") else [first] * is_script
        return [_Use("npm", name) for name in script if _NAME.fullmatch(name)]
    if program == "cargo":
        pairs = pairwise(part for word in own for part in word.split("=", 1))
        features = " ".join(value for flag, value in pairs if flag in ("--features", "-F"))
        uses = [_Use("cargo", name) for name in re.split(r"""[\s,"']+""", features) if _NAME.fullmatch(name)]
        return uses + (_arguments(words[len(own) + 1 :], "") if own[:1] == ["run"] else [])
    return _arguments(own, program if _SCRIPT.search(program) else program_key(program))


def _without_options(words: list[str]) -> list[str]:
    """Leave out a runner's options with their values, and assignments."""
    pairs = pairwise(["", *words])
    return [word for last, word in pairs if not re.match(r"-|\d|\w+=", word) and last not in _TAKE_A_VALUE]


def _arguments(words: list[str], program: str) -> list[_Use]:
    named = (found[1] for word in words if (found := _FLAG_NAME.fullmatch(word)))
    rest = [*dropwhile(lambda word: word[0] == "-" or not _NAME.fullmatch(word), words)]
    first = rest if words and words[0][0] == "-" else words  # options may come before the subcommand
    uses = [_Use(_SUBCOMMAND, name, program) for name in takewhile(_NAME.fullmatch, first[:2])]
    return uses + [_Use(_FLAG, name, program) for name in named if name not in ("help", "version")]


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[Objection]:
    window = context.window(code, mention)
    for use in _uses(mention.terms):
        if not any(code.has_departed(word, window.first) for word in use.words):
            continue
        if use.program and not _is_ours(code, use.program):
            return
        loss = code.remember(("command", use, window), lambda use=use: _loss(code, use, window))  # type: ignore[misc]
        if loss and not any(_has_today(each, use) for each in context.consult(mention)):
            # A subcommand's word is in other strings by chance, but a flag's is not.
            if (is_spelled := _is_spelled_today(code, use)) and use.sort == _FLAG:
                continue
            # A flag that stands alone may be any program's, and a script for chores is the least likely.
            is_weak = not use.program and _is_unnamed_script(use, loss[1], context.note.text)
            is_weak = (
                is_weak
                or is_spelled
                or _is_tested(code, use)
                or not _had_the_rest(code, mention, use, window)
            )
            yield _objection(code, mention, use, *loss)._replace(is_weak=is_weak)
            return


def _is_tested(code: WordIndex, use: _Use) -> bool:
    """Whether a test still has a flag of several words. It may be declared in a file such as `test.rs`."""
    return use.sort == _FLAG and "-" in use.name and any(map(code.is_tested, use.words))


def _had_the_rest(code: WordIndex, mention: Mention, use: _Use, window: Window) -> bool:
    """Whether the code had the subcommand before this one, as `register` may be that of several."""
    first = _uses(mention.terms)[0]
    if first == use or first.sort != _SUBCOMMAND:
        return True
    files = {path for word in first.words for path in code.suspects(word, window.first) if is_source(path)}
    return any(
        first.name in (_declared(code, _SUBCOMMAND, path, window.last) or ()) for path in sorted(files)
    )


def _is_ours(code: WordIndex, program: str) -> bool:
    """Whether the repo has a program, a script or a module with that name."""
    if not (script := _SCRIPT.search(program)):
        return program in own_names(code)
    path = program.removeprefix("./") if script["suffix"] else f"{program.replace('.', '/')}.py"
    return program in own_names(code) or any(
        f"/{each}".endswith(f"/{path}") for each in code.paths_named(path)
    )


def _declared(code: WordIndex, sort: str, path: str, step: int) -> dict[str, str] | None:
    """All of one sort that a file declares, each with the rest of its declaration."""
    if sort not in _CALLED:
        read, signs = (flags, FLAG_SIGNS) if sort == _FLAG else (subcommands, COMMAND_SIGNS)
        return code.found_in(path, step, read, signs)
    text = whole_text(code, path, step)
    return targets(sort, path, text) if text else {}


def _may_declare(sort: str, path: str) -> bool:
    return bool(TARGET_FILES[sort].search(path) if sort in _CALLED else is_source(path))


def _loss(code: WordIndex, use: _Use, window: Window) -> tuple[int, str] | None:
    """The last step that took the name from a file that declared it when the note was written."""
    if _has_today(code, use):
        return None
    places = {place for word in use.words for place in code.departures(word, window.first)}
    places = {(step, path) for step, path in places if _may_declare(use.sort, path)}

    def has(path: str, step: int) -> bool:
        return use.name in (_declared(code, use.sort, path, step) or ())

    # A common word has left many files many times, so first find the few that declared it.
    files = {path for path in {path for _, path in places} if any(has(path, step) for step in {*window})}
    lost = (
        (step, path)
        for step, path in sorted(places, reverse=True)
        if path in files and has(path, step - 1) and not has(path, step)
    )
    for step, path in lost:
        is_of_script = use.program and _is_unnamed_script(use, path, use.program)
        if not is_of_script and not _is_of_another_program(code, use.program, path, step - 1):
            return step, path
    return None


def _is_unnamed_script(use: _Use, path: str, text: str) -> bool:
    """Whether the file is a script for the repo's chores, and so a program that the text does not name."""
    if use.sort in _CALLED or not is_chore(path):
        return False
    file = PurePosixPath(path)
    name = file.stem
    if name.strip("_") in ("main", "cli", "index"):
        name = next((part for part in file.parts[-2::-1] if part != "src"), name)
    return program_key(name) not in text.replace("_", "-").lower()


def _is_of_another_program(code: WordIndex, program: str, path: str, step: int) -> bool:
    """Whether the file is in an inner package with no name like the program's."""
    if not program or _SCRIPT.search(program):
        return False
    for folder in sorted(folders_of([path]), key=len, reverse=True):
        files = [file for name in PACKAGE_FILES if code.blob(file := f"{folder}/{name}", step)]
        if names := {name for file in files for name in package_names(file, whole_text(code, file, step))}:
            return not any(program in name.replace("_", "-").lower() for name in names)
    return False


def _has_today(code: WordIndex, use: _Use) -> bool:
    if use.sort == _FLAG and use.name.startswith("no-") and _has_today(code, use._replace(name=use.name[3:])):
        return True  # many parsers derive it

    def search() -> bool:
        holders = {path for word in use.words for path in code.holders_today(word)}
        if use.sort == "make":  # a rule with a pattern does not have the name
            holders.update(code.paths_named("Makefile"))
        # An example counts here: the note may be about it, and `commands/demo.py` is none.
        may_declare = TARGET_FILES[use.sort].search if use.sort in _CALLED else language_of
        return any(_keeps(code, use, path) for path in sorted(holders) if may_declare(path))

    return code.remember(("command today", use.sort, use.name), search)


def _keeps(code: WordIndex, use: _Use, path: str) -> bool:
    """Whether the file declares the name, or may take it in a way that we do not read, such as an alias."""
    declared = _declared(code, use.sort, path, code.tip)
    if declared is None or use.name in declared:
        return True
    if use.sort in _CALLED:
        return any(fnmatchcase(use.name, name.replace("%", "*")) for name in declared if "%" in name)
    may_be_spelled = _OF_COMMAND_LINE.search(path) or declared
    if may_be_spelled and _is_spelled(code, use, path):
        return True
    if language_of(path) != "python":
        return False
    text = code.text(path, code.tip)
    # Typer and others make a flag of any parameter or field, and a subcommand of any function.
    own = re.escape(use.name.replace("-", "_"))
    derived = rf"[(,\n]\s*{own}\s*:" if use.sort == _FLAG else rf"command\(.*\b{own}\b"
    return bool(_DERIVING_PARSER.search(text) and re.search(derived, text))


def _is_spelled_today(code: WordIndex, use: _Use) -> bool:
    """Whether any source has the name as a string, or as a field from which a flag may be made."""

    def search() -> bool:
        field = use.name.replace("-", "_")
        if (
            use.sort == _FLAG
            and field != use.name
            and any(
                path.endswith(".py") and code.may_declare(path, field, code.tip)
                for path in code.holders_today(field)
            )
        ):
            return True
        holders = sorted({path for word in use.words for path in code.holders_today(word) if is_source(path)})
        return any(_is_spelled(code, use, path) for path in holders)

    return use.sort not in _CALLED and code.remember(("command spelled", use.sort, use.name), search)


def _is_spelled(code: WordIndex, use: _Use, path: str) -> bool:
    """Whether the file has the name as a table, a lazy loader, another parser or a check by hand would."""
    read = _spells_subcommand if use.sort == _SUBCOMMAND else _spells_flag
    return code.learned(use.name, path, code.version(path, code.tip), read)


def _spells_subcommand(code: WordIndex, name: str, path: str, blob: str | None) -> bool:
    return any(map(_QUOTED.search, lines_with(name, code.text_of(path, blob))))


def _spells_flag(code: WordIndex, name: str, path: str, blob: str | None) -> bool:
    text = code.text_of(path, blob)
    near = (
        text[max(0, at - 2) : at] + "\0" + text[at + len(name) : at + 300] for at, _ in places_of(name, text)
    )
    return any(_QUOTED.search(each) or _SPELLED_FLAG.search(each) for each in near)


def _objection(code: WordIndex, mention: Mention, use: _Use, step: int, path: str) -> Objection:
    dashes = "--" if f"--{use.name}" in mention.text else "-"
    prefix = dashes if use.sort == _FLAG else ""
    subject = f"the {_CALLED.get(use.sort, use.sort)} `{prefix}{use.name}`"
    gone = Objection(mention, use.about, f"{subject} is no longer declared in `{path}`", path, step)
    new = _successor(code, use, step, path)
    place = re.search(rf"(?<![\w:-]){re.escape(prefix + use.name)}(?![\w:-])", mention.text)
    if not new or not place:
        return gone
    rewrite = mention.start + place.start(), mention.start + place.end(), prefix + new
    # A file's flags and subcommands are read as one set, so the new one may be another subcommand's.
    rewrites = (rewrite,) if use.sort in _CALLED else ()
    return gone._replace(now=f"{subject} is now `{prefix}{new}`", state=new, rewrites=rewrites)


def _successor(code: WordIndex, use: _Use, step: int, path: str) -> str:
    """The one name that came as this one went, with the same declaration or as its longer form, or ""."""
    before, after, today = (_declared(code, use.sort, path, at) or {} for at in (step - 1, step, code.tip))
    came, old = [name for name in after if name not in before], before[use.name]
    is_swap = len(came) == len(before.keys() - after.keys()) == 1
    alike = [
        name
        for name in came
        if (after[name] == old and len(old) >= _LEAST_LIKENESS) or (is_swap and use.name in name)
    ]
    is_found = len(alike) == 1 and today.get(alike[0]) == after[alike[0]]  # it may do another job by now
    return alike[0] if is_found and _NAME.fullmatch(alike[0]) and can_be_shown(alike[0]) else ""
