"""Whether a line that gives a name a literal defines it, or only uses it with some value."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from stilltrue.codebase.languages import language_of
from stilltrue.patterns import regex


class Role(IntEnum):
    USE = 0  # an argument, a local variable, an override
    DEFAULT = 1
    CONSTANT = 2


_FARTHEST_HEAD = 8000
_SAMPLE = regex(r"(?:^|[/._-])(?:examples?|samples?|demos?)[/._]")
_CHORE = regex(
    r"(?i)(?:^|/)(?:scripts?|hack|xtask|bench\w*|evals?|testing|\.[\w-]+)/|^(?:tools|build|docs?)/"
)
_FALLBACK = regex(
    r"""\0["']?[)\]]*\s*(?:\?\?|\|\||or\b)|\0.*(?:\bdefault=|\.default\(|\bField\(|(?i:env)\w*(?:\.get)?\()"""
    r"""|(?i:get|env|default|flag|parse|int|bool|float|str|duration)[\w.]*\("""
    r"""(?:&[\w.]+, *)?["'](?:[\w.]+\.)?\0["']\s*,"""
)
_SETTER = regex(r"""\b(?:set|put)(?!_?default)\w*\(["']\0""", re.IGNORECASE)
_FIXED = regex(r"\b(?:const|static|final|constexpr|define|readonly)\b[^=(,{]*\0(?!\()")
_ASSIGNED = regex(r"\s*(?:export |var |let )*\0(?P<typed>\s*:[^=]+|\s+[\w.]+)?\s*=")
_OF_DEFAULTS = regex(
    r"(?i:default)\w*\s*(?:for |[(=:{])|\bfn new\(|^func New|\bconstructor\(|\bdef __init__\("
    r"|^(?:export |const |var )*[A-Z][A-Z\d_]+\b[^=(]*="
)
_DECLARING = regex(r"\s*(?:export |async )*(?:(?:class|module)\b|(?:def|function)\b.*[(,]\s*$|var \()")
_PARAMETER = regex(r"\b(?:def|function)\b[^)]*[(,{]\s*\0[^,]*=")


@lru_cache(maxsize=2**14)
def is_source(path: str) -> bool:
    """A file of settings may be one deployment's, and an example sets what it likes."""
    return bool(language_of(path)) and not is_sample(path)


def is_sample(path: str) -> bool:
    return bool(_SAMPLE.search(path))


def is_chore(path: str) -> bool:
    """Whether the file builds, tests or releases the program, or sets up some tool, and is no part of it."""
    return bool(_CHORE.search(path))


def role_of(word: str, line: str, code: str, offset: int) -> Role:
    """`line` has `\\0` in place of the word, which is at this offset of the code."""
    role = _role_of_line(line)
    return _role_below(word, line, (*_heads(code, offset),)) if role is None else role


@lru_cache(maxsize=2**14)  # a file's versions share most of their lines
def _role_of_line(line: str) -> Role | None:
    if _SETTER.search(line):
        return Role.USE
    if _FALLBACK.search(line) or _PARAMETER.search(line) or "\0()" in line:
        return Role.DEFAULT
    return Role.CONSTANT if _FIXED.search(line) else None


@lru_cache(maxsize=2**14)
def _role_below(word: str, line: str, heads: tuple[str, ...]) -> Role:
    if assigned := _ASSIGNED.match(line):
        if not heads or heads[0].strip() == "const (":
            return Role.CONSTANT if heads or word.isupper() else Role.DEFAULT
        if _DECLARING.match(heads[0]):
            return Role.CONSTANT if word.isupper() and not assigned["typed"] else Role.DEFAULT
    # Under a condition or in a call, even a function that makes the defaults gives some other value.
    is_plain = not any(re.match(r"\s*(?:\} )?(?:if|else|elif|match|switch|case)\b", each) for each in heads)
    around = (line.partition("\0")[0], *heads)
    return Role.DEFAULT if is_plain and any(map(_OF_DEFAULTS.search, around)) else Role.USE


def _heads(code: str, offset: int) -> Iterator[str]:
    """The lines that the one at this offset is indented under, the nearest first."""
    first = max(0, offset - _FARTHEST_HEAD)
    end = max(first, code.rfind("\n", first, offset) + 1)
    depth = offset - end - len(code[end:offset].lstrip())
    while depth and (head := _last_head(depth).match(code, first, end)):
        depth, end = len(head["indent"]), head.start("line")
        yield head["line"].rstrip()
    if depth and first:
        yield ""


@lru_cache
def _last_head(depth: int) -> re.Pattern[str]:
    """A long list of parameters ends on a line of its own, which says nothing."""
    return re.compile(rf"(?s:.*\n|\A)(?P<line>(?P<indent>[^\S\n]{{0,{depth - 1}}}+)[^\s)].*)")
