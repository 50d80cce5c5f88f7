"""Replace several stretches of one text at once."""

from collections.abc import Iterable


def replace_stretches(text: str, cuts: Iterable[tuple[int, int, str]]) -> str:
    pieces, cursor = [], 0
    for start, end, replacement in sorted(cuts, key=lambda cut: cut[:2]):
        pieces += [text[cursor:start], replacement]
        cursor = max(cursor, end)
    return "".join(pieces) + text[cursor:]
