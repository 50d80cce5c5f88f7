"""Find the names and paths that stand outside code spans: in fences, diagrams and plain words."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from stilltrue.codebase.roles import CODE_SUFFIXES
from stilltrue.patterns import matches_near, matches_on_lines, regex
from stilltrue.prose.citations import is_file_name
from stilltrue.prose.text.spans import PATH_PATTERN, is_compound, name_parts, paths_in
from stilltrue.vault.markdown.blocks import Stretch

# How a mention is written, if not as a code span or a path in prose.
Style = Literal["", "container", "tree", "fenced path", "example", "diagram", "plain", "prefixed", "forge"]

SHELLS = frozenset({"sh", "bash", "zsh", "shell", "console"})
_NO_PROGRAM = SHELLS | {"", "text", "txt", "plaintext", "shell-session", "powershell", "markdown", "md"}
_OF_A_MOMENT = frozenset({"diff", "patch", "log"})
_OF_THE_VAULT = frozenset({"dataview", "dataviewjs", "base", "query", "tasks"})

_COMPOUND_NAME = regex(
    r"(?<![\w/\\@.*-])(?=[\w.:]{0,80}?(?:[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_[^\W_]))"
    r"\.?(?P<name>[^\W\d]\w*+(?:(?:::|\.)[^\W\d]\w*+)*+)(?![*/\\]|-\w|[<{]\w+[>}]_)"
)
_COMPOUND_SIGN = regex(r"[A-Z_](?:(?<=[a-z][A-Z]|[^\W_]_)|(?<=[A-Z]{2})(?=[a-z]{2}))")
_SUFFIX, _PREFIX = regex(r"\.\w"), regex(r"[@${<%]")
_BARE_FILE = regex(rf"(?<![\w/\\.*>}}-])\w[\w.-]{{0,80}}\.(?:{'|'.join(CODE_SUFFIXES)})(?![\w/\\(-]|\.\w)")
_MODULE = r"(?P<name>[a-z_]\w*(?:\.\w+)+)(?![\w-])"
_RUN_MODULE = regex(rf"python(?<!\wpython)[\d.]* -m {_MODULE}")
_IMPORTED_MODULE = regex(rf"(?m)^[ \t>]*(?:from|import) {_MODULE}")
_IMPORTED = regex(
    r"(?m)^[ \t>]*(?:from [\w.]+ import |import (?:type )?\{|use [\w:]+::\{?)(?P<names>[\w, ]+)"
)
_FROM_PACKAGE = regex(r"(?m)^[ \t>]*from (?P<package>[a-z_][\w.]*) import (?P<name>[a-z]\w*)\r?$")
_CAPITALIZED = regex(r"\b[A-Z][a-z]{2,}\b")
_LOCAL = regex(r"(?m)\b(?:let(?: mut)?|var|const|for|as) ([a-z_]\w*)|^[ \t>]*([a-z_]\w*) :?= ")
_LABEL = regex(r"""(?m)[\[({|"][^\[\](){}|"\n]++|(?:: | as ).*""")
_LINE_BREAK_IN_LABEL = regex(r"\\n|<br ?/?>")
_WEB_ADDRESS = regex(r"://\S+")
_PREFIXED_PATH = regex(
    r"(?:(?<![\w/@])@(?=[\w.])|(?:\$[{(]?|\{\{?|[<%])(?P<variable>[A-Za-z][\w-]*)(?:\}\}?|[>%)])?\"?/)"
    r"(?P<path>(?:[\w.-]++/)*+[\w.-]*\w)(?![\w/*<{$])"
)
_NOT_THE_REPO = regex(r"(?i)home|xdg|data|config|cache|state|te?mp|out|target|build|dist|user|url|host")


class LooseFind(NamedTuple):
    style: Style
    start: int
    end: int
    name: str = ""
    words: tuple[str, ...] = ()
    file: str = ""


def in_fence(text: str, language: str, start: int, end: int) -> Iterator[LooseFind]:
    """What the lines of one fence mention. Where two finds overlap, the earlier is the better."""
    if language in _OF_A_MOMENT or language in _OF_THE_VAULT:
        return
    code = _WEB_ADDRESS.sub(_blank, text[start:end])
    finds = _in_diagram(code) if language == "mermaid" else _in_code(code, language)
    yield from (each._replace(start=each.start + start, end=each.end + start) for each in finds)


def in_prose(prose: str) -> Iterator[LooseFind]:
    """What plain words mention, and the modules that a command in a code span runs."""
    yield from _bare_files(prose, "plain")
    yield from _names(prose, "plain", [(0, len(prose))])


def modules(text: str, style: Style) -> Iterator[LooseFind]:
    """The dotted modules that some text imports or runs."""
    imported = matches_on_lines(_IMPORTED_MODULE, text) if "import" in text else ()
    for each in (*imported, *_RUN_MODULE.finditer(text)):
        yield LooseFind(style, each.start("name"), each.end("name"), each["name"])


def prefixed_paths(text: str) -> Iterator[LooseFind]:
    """The paths after the `@` of an agent's import, or after a variable that may be the repo's root."""
    for found in matches_near(_PREFIX, _PREFIXED_PATH, text):
        is_inner = text[found.start() - 1 : found.start()] == "/"
        if is_file_name(found["path"]) and not is_inner and not _NOT_THE_REPO.search(found["variable"] or ""):
            yield LooseFind("prefixed", *found.span("path"), file=found["path"])


def _in_code(code: str, language: str) -> Iterator[LooseFind]:
    from stilltrue.prose.text.trees import tree_entries

    yield from (LooseFind("tree", *entry[:2], file=entry.path) for entry in tree_entries(code, 0, len(code)))
    if "/" in code:
        yield from prefixed_paths(code)
        yield from (LooseFind("fenced path", *found.span()) for found in PATH_PATTERN.finditer(code))
        yield from _paths(code, "fenced path")
    if language in _NO_PROGRAM:
        yield from _bare_files(code, "fenced path")
    own = {"".join(groups) for groups in _LOCAL.findall(code)}
    for find in _names(code, "example", [(0, len(code))]):
        if words := tuple(word for word in find.words if word not in own and not word.startswith("test_")):
            yield find._replace(words=words)
    for line in _IMPORTED.finditer(code):
        for name in _CAPITALIZED.finditer(code, *line.span("names")):
            yield LooseFind("example", *name.span(), name[0], (name[0],))
    yield from modules(code, "example")
    for line in _FROM_PACKAGE.finditer(code):
        yield LooseFind("example", *line.span("name"), f"{line['package']}.{line['name']}")


def _in_diagram(code: str) -> Iterator[LooseFind]:
    """The ids of nodes are the diagram's own, so only labels count. In a class diagram all is a name."""
    code = _LINE_BREAK_IN_LABEL.sub(_blank, code)
    labels = [(0, len(code))] if "classDiagram" in code else [each.span() for each in _LABEL.finditer(code)]
    yield from _paths(code, "diagram")
    yield from _bare_files(code, "diagram")
    yield from _names(code, "diagram", labels)


def _paths(text: str, style: Style) -> Iterator[LooseFind]:
    return (LooseFind(style, *each.span(), file=each[0]) for each in paths_in(text, 0, len(text)))


def _bare_files(text: str, style: Style) -> Iterator[LooseFind]:
    found = (each for each in matches_near(_SUFFIX, _BARE_FILE, text) if is_file_name(each[0]))
    return (LooseFind(style, *each.span(), file=each[0]) for each in found)


def _names(text: str, style: Style, stretches: Iterable[Stretch]) -> Iterator[LooseFind]:
    for stretch in stretches:
        for found in matches_near(_COMPOUND_SIGN, _COMPOUND_NAME, text, *stretch):
            name = re.sub(r"^(?:self|this|cls|Self|crate|super)(?:\.|::)", "", found["name"])
            words = tuple(filter(is_compound, name_parts(name)))
            if words and not is_file_name(name):
                yield LooseFind(style, found.end() - len(name), found.end(), name, words)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
