"""What the words around a reference say about the code that it means."""

import re
from typing import NamedTuple

from stilltrue.config import repo_key
from stilltrue.vault.citations import Citation, citable_text
from stilltrue.vault.note import Note

_REACH = 200  # characters to either side
_SENTENCE_END = re.compile(r"[.!?。][*)]*\s+(?=[^(\s])")
_FILE = re.compile(r"(?<![\w./-])[\w./-]+\.[a-z]{1,4}\b(?![(.]\w)", re.ASCII)
_NAME = re.compile(r"(?<![\w/.])[A-Za-z_$][\w$]*+(?:(?:::|\.|#)[A-Za-z_$][\w$]*+)*+(?!/\w+[/.])", re.ASCII)
_LOOKS_LIKE_CODE = re.compile(r"_|::|[a-z][A-Z]|\w\.\w\w")
_KEYWORD = re.compile(
    "None|[Tt]rue|[Ff]alse|null|nil|[Ss]elf|this|def|class|fn|pub|let|mut|const|var|impl|struct|enum|async"
    "|await|return|if|else|for|in|is|not|and|or|try|except|match|Some|Ok|Err|str|int|float|bool"
)
_MARKS = r"[`*\[\s]*+"
_JUST_BEFORE = re.compile(rf"(?:\([^()`]*\)|!)?{_MARKS}(?:[(:|@—–-]|(?:is )?(?:in|at) )?{_MARKS}")  # noqa: RUF001
_JUST_AFTER = re.compile(rf"{_MARKS}(?:[(:|—–-]|in )?{_MARKS}(?:(?:def|fn|class|struct) )?")  # noqa: RUF001
_REPO_PREFIX = re.compile(r"([\w.-]{1,100}):\Z")


class Clues(NamedTuple):
    beside: tuple[str, ...] = ()  # names that touch the reference: `drain` (queue.rs:10)
    around: tuple[str, ...] = ()  # the other names of its sentence
    words: frozenset[str] = frozenset()  # of its sentence, as `repo_key` spells them
    repo: str | None = None  # as in `api:src/queue.rs:10`


def read_clues(note: Note, cited: list[Citation]) -> list[Clues]:
    parts, position = [], 0
    text = citable_text(note)
    for citation in cited:
        # Its backticks stay, so that what is in a code span can still be told.
        parts += [text[position : citation.start], re.sub("[^`]", "\0", text[citation.start : citation.end])]
        position = citation.end
    text = "".join(parts) + text[position:]
    return [_clues(text, citation) for citation in cited]


def _clues(text: str, citation: Citation) -> Clues:
    reach = text[max(0, citation.start - 5 * _REACH) : citation.start].rpartition("\n")[2]
    before = _SENTENCE_END.split(reach[-_REACH:])[-1]
    after = _SENTENCE_END.split(text[citation.end : citation.end + _REACH].partition("\n")[0])[0]
    start, end = len(before), len(before) + citation.end - citation.start
    sentence = before + text[citation.start : citation.end] + after
    in_code = reach[: len(reach) - len(before)].count("`") % 2
    beside: list[str] = []
    around: list[str] = []
    for found in _NAME.finditer(sentence):
        name = found[0].removeprefix("self.").removeprefix("this.")
        quoted = (in_code + sentence.count("`", 0, found.start())) % 2
        called = sentence.startswith("()", found.end())
        if (
            _KEYWORD.fullmatch(name)
            or _is_file(name)
            or not (quoted or called or _LOOKS_LIKE_CODE.search(name))
        ):
            continue
        if _JUST_BEFORE.fullmatch(sentence, found.end(), start) and found.end() <= start:
            beside.append(name)
        elif _JUST_AFTER.fullmatch(sentence, end, found.start()) and end <= found.start():
            (around if _leads_another(sentence, found.end()) else beside).append(name)
        elif len(name) > 2:
            around.append(name)
    words = frozenset(repo_key(word) for word in re.findall(r"[\w-]+", sentence, re.ASCII))
    prefix = _REPO_PREFIX.search(before[-101:])
    return Clues(tuple(beside), tuple(dict.fromkeys(around)), words, prefix[1] if prefix else None)


def _leads_another(sentence: str, position: int) -> bool:
    """Whether the name that ends here has a reference of its own right after it."""
    following = sentence.find("\0", position)
    return following >= 0 and bool(_JUST_BEFORE.fullmatch(sentence, position, following))


def _is_file(name: str) -> bool:
    return bool(re.search(r"\.(?:rs|py|tsx?|jsx?|go|java|rb|c|h|cpp|md|sh|json|toml|ya?ml)$", name))


def mentioned_paths(note: Note) -> frozenset[str]:
    """The paths with a folder that stand anywhere in the note."""
    return frozenset(path for path in _FILE.findall(note.text) if "/" in path)
