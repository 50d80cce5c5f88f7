"""What the text of a code span may be: a path, a name, or code with names in it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from stilltrue.patterns import matches_near, regex
from stilltrue.prose.citations import is_file_name

_SEGMENT = r"(?:[A-Za-z0-9_.@+-]++|\[[\w.]++\]|\([\w.-]++\)(?=/))++"
PATH_IN_TEXT = regex(rf"(?<![A-Za-z0-9_./@+~$*:}}>\\-])(?:{_SEGMENT}/)++[A-Za-z0-9_.@+-]*\.[a-z]++(?![/*])")
_SLASH = regex("/")
PLACEHOLDER = regex(r"<[\w-]+>|\$?\{\{?[\w-]+\}\}?|\$[A-Z_]+|\*")
PATH_PATTERN = regex(
    rf"(?<![\w./*>}}~$-])(?:[\w.-]++/)++[\w.-]*+(?:(?:{PLACEHOLDER.pattern})[\w./-]*+){{1,4}}+(?<=\w)(?![<{{*])"
)
_PATH = regex(r"(?:[\w.@+~\\/\[\]()-]|[\u0300-\u036f])+")

_WORD = r"[^\W\d][\w$]*+"
_KEYWORDS = (
    "pub(?:\\([a-z]+\\))?|async|await|export|static|new|fn|def|func|function|class|struct|enum|trait"
    "|interface|type|const|let|var|mod|impl"
)
_NAME = regex(
    rf"(?:(?:{_KEYWORDS}) )*+[&.@<]?(?:(?:self|this|cls)\.|Self::|crate::|super::)?"
    rf"(?P<name>{_WORD}(?:(?:::|\.|#){_WORD})*+)(?:[!?]|<[^()]*>)?"
    r"(?:\(.*\)(?:\s*(?:->|→|:|=>).*| [\w*.\[\]]+)?|\s*(?::|=(?!=)).*|\s*\{.*\}|\s*/?>|\[\])?;?",
    re.DOTALL,
)
_TOKEN = regex(rf"(?<![\w-])--[a-z][a-z0-9-]*[a-z0-9](?![\w*-])|(?<![\w*]){_WORD}(?!\*|[<{{]\w+[>}}]_)")
_KEBAB = regex(r"""["']?([a-z][a-z0-9]*(?:-[a-z0-9]+)+)["']?""")
_ATOM = regex(r"""["']?([\w-]{3,})["']?""")
_EVERYWHERE = frozenset(
    [
        "true",
        "false",
        "True",
        "False",
        "None",
        "null",
        "nil",
        "undefined",
        "self",
        "this",
        "return",
        "await",
        "async",
        "try",
        "catch",
        "else",
        "for",
        "while",
        "match",
        "const",
        "let",
        "mut",
        "new",
        "Some",
        "Err",
        "Result",
        "Option",
        "String",
        "string",
        "str",
        "int",
        "bool",
        "void",
        "any",
    ]
)
_COMPOUND = regex(r"[^\W_]_+[^\W_]|[a-z0-9][A-Z][a-z]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|^--")


@lru_cache(maxsize=2**14)
def is_path(text: str) -> bool:
    """`a/b` may be a folder. What starts with a slash and names no file is a route."""
    if not _PATH.fullmatch(text) or text.endswith(")"):
        return False
    name = text.replace("\\", "/").rpartition("/")[2]
    return is_file_name(name) or ("/" in text and not text.startswith("/"))


# A span ends within its paragraph, so a stray backtick hides no more than that.
_CODE_OR_ADDRESS = regex(r"`(?:[^`\n]|\n(?![ \t\r]*\n))*+`|\]\([^)]*\)")


def paths_in(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The paths with a folder and a suffix that stand among other words."""
    return (each for each in matches_near(_SLASH, PATH_IN_TEXT, text, start, end) if is_path(each[0]))


@lru_cache(maxsize=2**14)
def name_in(code: str) -> str:
    """The symbol that a span is about, as in `Queue::drain(n)` and `LIMIT = 3`, or ""."""
    return found["name"] if (found := _NAME.fullmatch(code)) else ""


@lru_cache(maxsize=2**14)
def name_parts(name: str) -> list[str]:
    return name.replace("::", ".").replace("#", ".").split(".")


@lru_cache(maxsize=2**14)
def is_compound(word: str) -> bool:
    return bool(_COMPOUND.search(word)) and (word.startswith("__") or not word.endswith("_"))


def is_called(code: str, name: str) -> bool:
    return f"{name}(" in code or f"{name}!" in code


@lru_cache(maxsize=2**14)
def telling_words(code: str, name: str) -> tuple[str, ...]:
    """A plain word is in any code by chance, so it counts only as part of a qualified or called name."""
    if kebab := _KEBAB.fullmatch(code):
        return (kebab[1],)
    parts = name_parts(name) if name else []
    own = parts if len(parts) > 1 or (len(name) > 2 and is_called(code, name)) else []
    return tuple(dict.fromkeys([*own, *filter(is_compound, _TOKEN.findall(code))]))


def fence_words(code: str) -> tuple[str, ...]:
    """Those by which to find the file that it quotes."""
    words = dict.fromkeys(_TOKEN.findall(code))
    compound = [*filter(is_compound, words)]
    return tuple(compound if len(compound) > 2 else [word for word in words if len(word) > 3])[:30]


@lru_cache(maxsize=2**12)
def atoms(code: str, name: str) -> list[str]:
    """The identifiers, strings and numbers that a span quotes. In a longer one, a plain word says little."""
    if whole := _ATOM.fullmatch(code):
        return [] if whole[1] in _EVERYWHERE else [whole[1]]
    own = name_parts(name)[-1:] if len(name) > 2 and name not in _EVERYWHERE else []
    braced = re.findall(r"\w{3,}", inside[1]) if (inside := re.search(r"\{([\w\s,?]*)\}", code)) else []
    return [*dict.fromkeys([*own, *filter(is_compound, _TOKEN.findall(code)), *braced])]


def without_code(prose: str) -> str:
    """The words of some prose, with an `x` for each code span and for the address of each link."""
    return _CODE_OR_ADDRESS.sub("x", prose)
