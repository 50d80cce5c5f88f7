"""Replace several stretches of one text at once."""

from collections.abc import Iterable

from stilltrue.patterns import regex

_NOT_LINE_END = regex(r"[^\r\n]+")


def replace_stretches(text: str, cuts: Iterable[tuple[int, int, str]]) -> str:
    pieces, cursor = [], 0
    for start, end, replacement in sorted(cuts, key=lambda cut: cut[:2]):
        pieces += [text[cursor:start], replacement]
        cursor = max(cursor, end)
    return "".join(pieces) + text[cursor:]


def blank_stretches(text: str, stretches: Iterable[tuple[int, int]]) -> str:
    """Put spaces in each stretch. Its line ends stay, and so do all offsets."""
    blanks = (
        (start, end, _NOT_LINE_END.sub(lambda run: " " * len(run[0]), text[start:end]))
        for start, end in stretches
    )
    return replace_stretches(text, blanks)
