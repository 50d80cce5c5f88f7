"""The proof that the rules about a file's declarations share: it was so when written, and is not now."""

import re
from collections.abc import Callable
from typing import TypeVar

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import is_code
from stilltrue.codebase.literals.manifests import PACKAGE_FILES, package_names
from stilltrue.codebase.literals.roles import is_sample
from stilltrue.prose.binding.definitions import first_step
from stilltrue.prose.binding.window import Window

T = TypeVar("T")

_MOST_FILES = 60


def steps_seen(code: WordIndex, path: str, window: Window) -> list[int]:
    """A step for each version of the file that the writer may have seen."""
    return [window.first, *(step for step in code.changes(path, window.first) if step <= window.last)]


def step_of_present(code: WordIndex, path: str, since: int, state: Callable[[int], T]) -> int:
    """The step that brought something in the file to the state that it has today."""
    today = state(code.tip)
    return first_step(code.changes(path, since), lambda step: state(step) == today)


def whole_text(code: WordIndex, path: str, step: int) -> str:
    """A file as that step left it, with its comments."""
    source = code.source(path, step)
    return source.data.decode("utf-8-sig", "replace") if source else ""


def is_quoted_today(code: WordIndex, string: str, word: str, opening: str = "\"'") -> bool:
    """Whether today's code has the string, of which `word` is a part, after one of the `opening` signs."""
    quoted = re.compile(rf"""[{opening}]{re.escape(string)}["']""")
    return any(quoted.search(code.text(path, code.tip)) for path in code.holders_today(word)[:_MOST_FILES])


def manifests(code: WordIndex, *names: str) -> list[str]:
    """Today's files with these names, but for those of tests, examples and other people's code."""
    paths = (path for name in names for path in code.paths_named(name) if code.blob(path, code.tip))
    return [path for path in paths if "/" not in path or (is_code(path) and not is_sample(path))]


def own_names(code: WordIndex, at_root: bool = False) -> set[str]:
    """What the repo, its packages and their programs are called. `at_root` leaves out those in subfolders."""

    def read() -> set[str]:
        names = {code.repo.name}
        for path in manifests(code, *PACKAGE_FILES):
            if not at_root or "/" not in path:
                names |= package_names(path, whole_text(code, path, code.tip))
        if not at_root:
            names.update(path.split("/")[-2] for path in manifests(code, "main.go") if "/" in path)
        module = whole_text(code, "go.mod", code.tip).partition("\n")[0].strip().rpartition("/")[2]
        return {*map(program_key, names | {module})} - {""}

    return code.remember(("own names", at_root), read)


def program_key(name: str) -> str:
    """A program's name, free of its folder, its version and the spelling of its hyphens."""
    return name.rpartition("/")[2].partition("@")[0].removesuffix(".exe").replace("_", "-").lower()
