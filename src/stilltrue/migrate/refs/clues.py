"""Reading the words around a reference for hints at the code that it means."""

import re
from collections.abc import Callable, Container
from typing import NamedTuple

from stilltrue.codebase.roles import is_code_file
from stilltrue.config import repo_key
from stilltrue.patterns import regex
from stilltrue.prose.citations import Citation, citable_text
from stilltrue.vault.note import Note

_REACH = 200  # characters to either side
_SENTENCE_END = regex(r"[.!?。][*)]*\s+(?=[^(\s])")
_FILE = regex(r"(?<![\w./-])[\w./-]+\.[a-z]{1,4}\b(?![(.]\w)", re.ASCII)
_NAME = regex(
    r"(?<![\w/.])(?<!\w-)[A-Za-z_$][\w$]*+(?:(?:::|\.|#)[A-Za-z_$][\w$]*+)*+(?!/\w+[/.]|-[a-z])", re.ASCII
)
_LOOKS_LIKE_CODE = regex(r"_|::|[a-z][A-Z]|\w\.\w\w")
_KEYWORD = regex(
    "None|[Tt]rue|[Ff]alse|null|nil|[Ss]elf|this|def|class|fn|pub|let|mut|const|var|impl|struct|enum|async"
    "|await|return|if|else|for|in|is|not|and|or|try|except|match|Some|Ok|Err|str|int|float|bool"
)
_MARKS = r"[`*\[\s]*+"
_JUST_BEFORE = regex(rf"(?:\([^()`]*\)|!)?{_MARKS}(?:[(:|@—–-]|(?:is )?(?:in|at) )?{_MARKS}")  # noqa: RUF001
_JUST_AFTER = regex(rf"{_MARKS}(?:[(:|—–-]|in )?{_MARKS}(?:(?:def|fn|class|struct) )?")  # noqa: RUF001
_REPO_PREFIX = regex(r"([\w.-]{1,100}):\Z")


class Clues(NamedTuple):
    """The hints that stand around one citation."""

    beside: tuple[str, ...] = ()  # names that touch the reference: `drain` (queue.rs:10)
    around: tuple[str, ...] = ()  # the other names of its sentence, up to the references on either side
    beyond: tuple[str, ...] = ()  # those past another reference: they only keep a line from being disputed
    words: frozenset[str] = frozenset()  # of its sentence, as `repo_key` spells them
    repo: str | None = None  # as in `api:src/queue.rs:10`


def clue_reader(note: Note, cited: list[Citation], repos: Container[str]) -> Callable[[Citation], Clues]:
    """What collects a citation's hints. `repos` are the repos' names, which are no names in the code."""
    parts, position = [], 0
    text = citable_text(note)
    for citation in cited:
        # Its backticks stay, so that what is in a code span can still be told.
        parts += [text[position : citation.start], re.sub("[^`]", "\0", text[citation.start : citation.end])]
        position = citation.end
    text = "".join(parts) + text[position:]
    return lambda citation: _clues(text, citation, repos)


def _clues(text: str, citation: Citation, repos: Container[str]) -> Clues:
    reach = text[max(0, citation.start - 5 * _REACH) : citation.start].rpartition("\n")[2]
    before = _SENTENCE_END.split(reach[-_REACH:])[-1]
    after = _SENTENCE_END.split(text[citation.end : citation.end + _REACH].partition("\n")[0])[0]
    start, end = len(before), len(before) + citation.end - citation.start
    sentence = before + text[citation.start : citation.end] + after
    in_code = reach[: len(reach) - len(before)].count("`") % 2
    beside: list[str] = []
    around: list[str] = []
    beyond: list[str] = []
    for found in _NAME.finditer(sentence):
        name = found[0].removeprefix("self.").removeprefix("this.")
        quoted = (in_code + sentence.count("`", 0, found.start())) % 2
        called = sentence.startswith("()", found.end())
        if _KEYWORD.fullmatch(name) or not (quoted or called or looks_like_code(name)):
            continue
        if name in repos or is_code_file(name) or name.endswith(".md"):
            continue
        is_before = found.end() <= start
        gap = sentence[found.end() : start] if is_before else sentence[end : found.start()]
        # A plain word in the reference's own code span is a branch or a command: `main queue.rs:10`.
        if is_before and gap.isspace() and not looks_like_code(name):
            continue
        if "\0" in gap or (not is_before and _leads_another(sentence, found.end())):
            beyond.append(name)
        elif (_JUST_BEFORE if is_before else _JUST_AFTER).fullmatch(gap):
            beside.append(name)
        elif len(name) > 2:
            around.append(name)
    words = frozenset(repo_key(word) for word in re.findall(r"[\w-]+", sentence, re.ASCII))
    prefix = _REPO_PREFIX.search(before[-101:])
    return Clues(tuple(beside), tuple(around), tuple(beyond), words, prefix[1] if prefix else None)


def _leads_another(sentence: str, position: int) -> bool:
    """Whether the name that ends here has a reference of its own right after it."""
    following = sentence.find("\0", position)
    return following >= 0 and bool(_JUST_BEFORE.fullmatch(sentence, position, following))


def looks_like_code(name: str) -> bool:
    return bool(_LOOKS_LIKE_CODE.search(name))


def mentioned_paths(note: Note) -> frozenset[str]:
    """The paths with a folder that stand anywhere in the note."""
    return frozenset(path for path in _FILE.findall(note.text) if "/" in path)
