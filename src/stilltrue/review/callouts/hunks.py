"""Of a diff, the hunks that touch a note's words."""

import re
from collections.abc import Iterable
from itertools import groupby

from stilltrue.patterns import regex

MOST_LINES = 40
_SHORT = 12  # a diff or a hunk that is read at a glance
_CONTEXT = 2
_WORD = regex(r"\w+")
_CODE = regex(r"```.*?```|`[^`]+`", re.DOTALL)
_PART = regex(r"[A-Z]?[a-z]{4,}|[A-Z]{4,}(?![a-z])")
# Words of every sentence, which are also those of every program.
_COMMON = regex(
    r"this|that|with|from|then|else|when|while|where|return|self|const|none|some|into|each|type|string"
    r"|function|await|async|true|false|null|have|only|which|their|they"
)


def touching_hunks(diff: list[str], passages: Iterable[str], name: str = "") -> list[str]:
    """At most MOST_LINES, with `@@` between. A short diff is whole. `name` is the symbol's own."""
    if len(diff) <= _SHORT:
        return diff
    text = "\n".join(passages)
    quoted = {*_WORD.findall(" ".join(_CODE.findall(text))), *re.findall(r"\b\d\d+\b", text)} - {name}
    plain = _parts(_CODE.sub(" ", text))
    hunks = [list(lines) for is_break, lines in groupby(diff, "@@".__eq__) if not is_break]
    scored = [(*_weighed(hunk, quoted, plain), number) for number, hunk in enumerate(hunks)]
    chosen, room = {}, MOST_LINES
    for score, lines, number in sorted(scored, key=lambda row: -row[0]):
        if score and room >= min(len(lines), _SHORT):
            chosen[number] = lines[:room]
            room -= len(lines) + 1
    return [line for number in sorted(chosen) for line in ("@@", *chosen[number])][1:]


def _parts(text: str) -> set[str]:
    """`maxRetries` is about retries, and about a retry."""
    words = (word.lower() for word in _PART.findall(text))
    return {
        re.sub(r"(?<=....)(?:ies|ing|ed|es|[sye])$", "", word)
        for word in words
        if not _COMMON.fullmatch(word)
    }


def _weighed(hunk: list[str], quoted: set[str], plain: set[str]) -> tuple[int, list[str]]:
    """What came or went counts most. A long hunk is cut down to the lines that count."""
    old, new = ("\n".join(line for line in hunk if line.startswith(sign)) for sign in "-+")
    old_words, new_words = set(_WORD.findall(old)), set(_WORD.findall(new))
    exact, near = quoted & (old_words | new_words), plain & (_parts(old) ^ _parts(new))
    score = 8 * len(quoted & (old_words ^ new_words)) + 4 * len(exact) + len(near)
    if len(hunk) <= _SHORT:
        return score, hunk
    hits = (
        at
        for at, line in enumerate(hunk)
        if line[:1] in "+-" and (exact.intersection(_WORD.findall(line)) if exact else near & _parts(line))
    )
    kept = {near_by for at in hits for near_by in range(at - _CONTEXT, at + _CONTEXT + 1)}
    runs = (lines for is_kept, lines in groupby(enumerate(hunk), lambda row: row[0] in kept) if is_kept)
    return score, [line for run in runs for line in ("@@", *(line for _, line in run))][1:]
