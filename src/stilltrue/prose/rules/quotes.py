"""`quote`: a fence matched the code, and does not now."""

from collections.abc import Iterable, Iterator

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.literals.roles import is_sample
from stilltrue.paths import file_name
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import first_step
from stilltrue.prose.binding.excerpts import likely_files, quoted_file, quoted_lines, squeezed, squeezed_at
from stilltrue.prose.rewriting.fences import fence_rewrites
from stilltrue.prose.rules.rule import Objection, SymbolChange
from stilltrue.prose.text.mentions import Mention

_CALLED_AN_EXAMPLE = regex(r"(?i)\b(?:example|sample|your)\b ")
_OF_SETTINGS = regex(r"(?i)[\s>]*[`~]+ ?(?:toml|ya?ml|json|ini|env)")
_IMPORT = regex(r"(?m)^[^\S\n]*(?:import |from \S+ import |use \w+::)")


def ids(_: str, fence: Mention, __: list[Mention]) -> Iterable[str]:
    return (line.strip() for line in fence.text.split("\n"))


def compare(change: SymbolChange) -> Iterator[Objection]:
    """Hold the fence that a passage introduces against the symbol that it names."""
    text, naming, passage, before, now = change
    for fence in (each for each in passage if each.form == "fence" and each.end == naming.passage[1]):
        lines, own = quoted_lines(fence, before.path, before.file), squeezed(before.code)
        if lost := [spelled for line, spelled in lines.items() if line in own and line not in now.file]:
            yield _misquoted(text, fence, now.path, before.code, now.code, lost)


def check(context: NoteContext, code: WordIndex, fence: Mention) -> Iterable[Objection]:
    found = _quote(context, code, fence)
    return [found] if found else []


def _quote(context: NoteContext, code: WordIndex, fence: Mention) -> Objection | None:
    if not (excerpt := quoted_file(context, code, fence, only_changed=True)):
        return None
    path, since, lines = excerpt
    if code.blob(path, code.tip) and not code.text(path, code.tip):
        return None  # it has grown too large to be read

    def lacks(file: str, line: str, step: int) -> bool:
        return line not in squeezed_at(code, file, step)

    def has_moved(line: str) -> bool:
        """Whether another file has gained the line, with the rest or on its own."""
        clues = (fence.words, [word for word in fence.words if word in line])
        others = (file for words in clues for file in likely_files(context, code, words, code.tip))
        return any(not lacks(file, line, code.tip) and lacks(file, line, since) for file in others)

    lost = [line for line in lines if lacks(path, line, code.tip) and not has_moved(line)]
    if not lost:
        return None
    step = first_step(code.changes(path, since), lambda step: lacks(path, lost[0], step))
    versions = code.text(path, since), code.text(path, code.tip)
    found = _misquoted(context.note.text, fence, path, *versions, [lines[line] for line in lost])
    return found._replace(step=step, rewrites=found.rewrites if _is_copy_of(context, fence, path) else ())


def _is_copy_of(context: NoteContext, fence: Mention, path: str) -> bool:
    """Whether the fence is meant to follow the file, and is not one that the reader is to write.

    Settings look alike wherever they stand. So do the programs of a tutorial, which import what they use,
    and of which a folder of examples may have its own version.
    """
    text = context.note.text
    if _CALLED_AN_EXAMPLE.search(text, fence.passage[0], fence.start) or not language_of(path):
        return False
    named = [each.file for each in context.neighbours(fence) if "." in file_name(each.file)]
    if named:
        return any(f"/{path}".endswith(f"/{each.removeprefix('./')}") for each in named)
    if is_sample(path) and not path.startswith(f"{context.home.folder}/"):
        return False
    fences = (each.text for each in context.mentions if each.form == "fence")
    return not _OF_SETTINGS.match(text, fence.start) and not any(map(_IMPORT.search, fences))


def _misquoted(text: str, fence: Mention, path: str, before: str, now: str, lost: list[str]) -> Objection:
    more = f" and {len(lost) - 1} more of its lines" if len(lost) > 1 else ""
    said, rewrites = (
        f"`{path}` no longer has `{lost[0]}`{more}",
        fence_rewrites(text, fence, path, before, now, lost),
    )
    return Objection(fence, lost[0], said, path, state="\n".join(lost), rewrites=tuple(rewrites))
