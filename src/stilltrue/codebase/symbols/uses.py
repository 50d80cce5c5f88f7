"""Tell by its line, without parsing, that a name is only used there. It errs towards a definition."""

import re
from bisect import bisect
from functools import lru_cache

from stilltrue.patterns import regex

_Places = tuple[tuple[re.Pattern[bytes], re.Pattern[bytes]], ...]  # what stands before a word, and what after

# What stands before and after a name that is only used. Anything else may be its definition.
_USES: dict[str, _Places] = {
    "javascript": (
        (regex(rb"(?:[(=?!|&+<]|=>|\b(?:return|await|new|typeof))\s*$|^import\b[^;]*$"), regex(rb"")),
        (regex(rb"(?<!\.)\.$"), regex(rb"[\w$.]*+\s*[(),;:?\[\]}]")),
        (regex(rb":\s*$"), regex(rb"\s*+[^,}=/]")),
    ),
    "rust": (
        (regex(rb"^(?!.*\b(?:impl|for)\b).*(?:[.(=|&<:\"]|[=-]>|\b(?:let|return|if))\s*$"), regex(rb"")),
        (regex(rb""), regex(rb"::\w|\.|\"")),
        (regex(rb"^\s*(?:pub )?use [^;]*$"), regex(rb"")),
    ),
}
# In JavaScript, the indented lines of a top-level function or of a list of imports. Unless a type is declared
# among them, they define nothing but functions.
_BODY = regex(
    rb"\n(?:(?:export (?:default )?)?(?:async )?function\b.*[({]|(?:import|export) (?:type )?\{)\n"
    rb"((?:[ \t)]++(?!(?:\w++ )?(?:class\b|(?:interface|enum|namespace) \w|type \w++ ?[<=])).*+\n|\n)*+)\}"
)
_CLASS_VALUE = regex(rb"= ?\(?class\b")
_FUNCTION = rb"\s*+(?:[(</]|(?:async|function|class)\b|[\w$]+\s*=>)"  # how one may start, or a comment
_LOCAL_FUNCTIONS = (
    (regex(rb"function[\s*]+$"), regex(rb"")),
    (regex(rb"(?:const|let|var)\s+$"), regex(rb"\s*:(?!.* =\s)")),
    (regex(rb""), regex(rb"\s*+(?::.*)?=" + _FUNCTION)),
)
# Where a word is at most a field, as neither a function follows it nor an `=`.
_FIELDS: dict[str, _Places] = {
    "javascript": ((regex(rb"(?:^|[{,(;]|readonly)\s*$"), regex(rb"(?:\?:|:(?!%b))(?!.*=\s)" % _FUNCTION)),)
}
_LONGEST_LEAD = 200
_IN_A_WORD = regex(rb"\w")


def may_define(word: bytes, language: str, code: bytes, as_field: bool = True) -> bool:
    """Whether the word stands anywhere but in a comment or a plain use. Unless `as_field`, a field is one."""
    end, uses = 0, _USES.get(language, ()) + (() if as_field else _FIELDS.get(language, ()))
    while (start := code.find(word, end)) >= 0:
        end = start + len(word)
        if _IN_A_WORD.search(code[start - 1 : start] + code[end : end + 1]):
            continue
        lead = code[code.rfind(b"\n", 0, start) + 1 : start]
        if lead.lstrip().startswith(b"#" if language == "python" else b"//"):
            continue
        is_starred = lead.lstrip().startswith((b"* ", b"/**"))
        if is_starred and code.rfind(b"/**", 0, start) > code.rfind(b"*/", 0, start):
            continue
        if len(lead) >= _LONGEST_LEAD:
            return True
        if _stands_in(uses, lead, code, end):
            continue
        is_local = language == "javascript" and bisect(_bodies(code), start) % 2
        if not is_local or _stands_in(_LOCAL_FUNCTIONS, lead, code, end):
            return True
    return False


def _stands_in(places: _Places, lead: bytes, code: bytes, end: int) -> bool:
    return any(before.search(lead) and after.match(code, end) for before, after in places)


@lru_cache(maxsize=2**9)
def _bodies(code: bytes) -> list[int]:
    """Where each starts and ends, in turn."""
    found = (body for body in _BODY.finditer(b"\n" + code) if not _CLASS_VALUE.search(body[1]))
    return [edge - 1 for body in found for edge in body.span(1)]
