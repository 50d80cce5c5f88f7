"""`path_gone` and `path_moved` for a Python module that is written with dots, as `shop.net.client` is."""

import re
from collections.abc import Iterable, Iterator

from stilltrue.codebase.history.moves import is_out_of_sight, whereabouts
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.lapses import is_quoted_today
from stilltrue.prose.doubt import PATH_MOVED
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.mentions import Mention

_DOTTED = regex(r"[a-z_][a-z0-9_]*(?:\.[a-z_][a-z0-9_]*\b)+")


def looks_at(mention: Mention) -> bool:
    return bool(_DOTTED.match(mention.name))


def _modules(mention: Mention) -> list[str]:
    """The modules that the name may start with, the longest first."""
    parts = found[0].split(".") if (found := _DOTTED.match(mention.name)) else []
    modules = [".".join(parts[:count]) for count in range(len(parts), 1, -1)]
    # In `from shop.net import client`, the package is a mention of its own.
    return modules if "." in mention.text else modules[:1]


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return _modules(mention)


def depends_on(mention: Mention) -> Iterable[str]:
    return (module.rpartition(".")[2] + ending for module in _modules(mention) for ending in ("", ".py"))


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[Objection]:
    since = context.window(code, mention).first
    for module in _modules(mention):
        places = _places(code, module)
        if any(code.has(path, code.tip) for path in places):
            return
        had = [path for path in places if code.has(path, since) and _is_importable(code, path, module, since)]
        if len(had) == 1 and not is_out_of_sight(code, had[0]):
            # The code may have the whole name as a string, as it would a tool's or a logger's.
            name, word = mention.name or module, module.rpartition(".")[2]
            is_kept = _is_offered_by_package(code, had[0]) or is_quoted_today(code, name, word)
            if _had_the_rest(code, mention, module, had[0], since) and not is_kept:
                yield _objection(context, code, mention, module, had[0], since)
            return


def _places(code: WordIndex, module: str) -> list[str]:
    """The files and folders that may have been the module, at any time."""
    stem = module.replace(".", "/")
    return [
        path
        for written in (f"{stem}.py", stem)
        for path in code.paths_named(written)
        if f"/{path}".endswith(f"/{written}")
    ]


def _root(path: str, module: str) -> str:
    """The folder from which the module is imported, with its slash."""
    return path.removesuffix(".py")[: -len(module)]


def _is_importable(code: WordIndex, path: str, module: str, step: int) -> bool:
    """Whether the name starts at the top package. `db.session` is as likely a variable's attribute."""
    is_python = any(file.endswith(".py") for file in code.files_of(path))
    return is_python and not code.blob(f"{_root(path, module)}__init__.py", step)


def _had_the_rest(code: WordIndex, mention: Mention, module: str, path: str, step: int) -> bool:
    """Whether the module had what the name goes on to. If not, the name was a plan or an invention."""
    rest = mention.name.removeprefix(module).split(".")[1:2]
    file = path if path.endswith(".py") else f"{path}/__init__.py"
    return all(code.holds(file, word, step) for word in rest)


def _is_offered_by_package(code: WordIndex, path: str) -> bool:
    """Whether the package around it still binds its name, as for a function that had a file of its own."""
    package, _, name = path.removesuffix(".py").rpartition("/")
    binding = rf"(?m)(?:\bimport\b[\w ,]*|\bdef |^\s*)\b{name}\b(?!\.)"
    return bool(re.search(binding, code.text(f"{package}/__init__.py", code.tip)))


def _objection(
    context: NoteContext, code: WordIndex, mention: Mention, module: str, path: str, since: int
) -> Objection:
    step, now = whereabouts(code, path, since)
    root, start = _root(path, module), context.note.text.find(module, mention.start, mention.end)
    new = now.removeprefix(root).removesuffix(".py").replace("/", ".") if now and now.startswith(root) else ""
    if not now or not _DOTTED.fullmatch(new) or not (now.endswith(".py") or code.is_folder(now)):
        return Objection(mention, module, f"the module `{module}` is gone", path, step, form="module")
    # A package below such a folder is imported from there.
    is_importable = ".src." not in f".{new}" or module.startswith("src.")
    rewrites = ((start, start + len(module), new),) if start >= 0 and is_importable else ()
    said = f"`{module}` is now `{new}`"
    return Objection(
        mention, module, said, now, step, PATH_MOVED, state=now, rewrites=rewrites, form="module"
    )
