"""A symbol known only by its lines, as an index gives it: its fingerprint, and its place in other text."""

import re
from collections.abc import Iterator

from stilltrue.codebase.symbols.symbol import Symbol, joined_digests
from stilltrue.patterns import regex

_TOKEN = regex(r'//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*[)\]}])|("(?:[^"\\]|\\.)*+"?|\w+|\S)', re.DOTALL)
_COMMENT_OR_BLANK = regex(r"\s*(?://|#(?:\s|$)|$)")
_MOST_COMPARED_LINES = 20_000


def fingerprint(lines: list[str], name: str, has_grammar: bool) -> str:
    if has_grammar:  # a macro call, where nothing tells a signature from a body
        signature = whole = " ".join(filter(None, _TOKEN.findall("\n".join(lines))))
    else:
        from textwrap import dedent

        code = [line.rstrip() for line in lines if not _COMMENT_OR_BLANK.match(line)]
        signature = next((line.strip() for line in code if name in line), "")
        whole = dedent("\n".join(code))
    return joined_digests([signature], [whole])


def spans_in(theirs: list[str], symbol: Symbol, ours: list[str]) -> Iterator[tuple[int, int]]:
    """Where a diff finds the symbol's lines in another version of its file."""
    from difflib import SequenceMatcher

    if max(len(ours), len(theirs)) > _MOST_COMPARED_LINES:
        return
    steps = SequenceMatcher(None, ours, theirs).get_opcodes()
    for first, last in symbol.spans:
        lines: list[int] = []
        for tag, start, end, their_start, their_end in steps:
            if tag == "equal":
                lines += (line - start + their_start for line in range(max(start, first - 1), min(end, last)))
            elif (start < last and end >= first) or (
                start == last and _continues(ours[first - 1], theirs[their_start:their_end])
            ):
                lines += range(their_start, their_end)
        if lines:
            yield min(lines) + 1, max(lines) + 1


def _continues(opening: str, following: list[str]) -> bool:
    """Whether lines just after a definition belong to it, as they may where indentation ends one."""
    line = next((line for line in following if line.strip()), "")
    return len(line) - len(line.lstrip()) > len(opening) - len(opening.lstrip())
