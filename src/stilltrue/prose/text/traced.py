"""Text that is cut out of a note and tidied, and still knows where each of its characters stood."""

import re
from collections.abc import Sequence


class Traced:
    __slots__ = ("offsets", "text")

    def __init__(self, text: str, offsets: Sequence[int]) -> None:
        """`offsets` are into the note's text, one for each character."""
        self.text, self.offsets = text, offsets

    @classmethod
    def of(cls, text: str, start: int, end: int) -> "Traced":
        return cls(text[start:end], range(start, end))

    def cut(self, start: int, end: int | None = None) -> "Traced":
        return Traced(self.text[start:end], self.offsets[start:end])

    def lstrip(self, characters: str | None = None) -> "Traced":
        return self.cut(len(self.text) - len(self.text.lstrip(characters)))

    def strip(self, characters: str | None = None) -> "Traced":
        return self.cut(0, len(self.text.rstrip(characters))).lstrip(characters)

    def sub(self, pattern: re.Pattern[str], new: str = "", count: int = 0) -> "Traced":
        """Replace the pattern's matches, as `re.sub` does."""
        stretches = [found.span() for found in pattern.finditer(self.text)][: count or None]
        return self.replaced(stretches, new) if stretches else self

    def replaced(self, stretches: list[tuple[int, int]], new: str) -> "Traced":
        """Put `new` for each of these stretches of the text, which are in order."""
        pieces, kept = [], 0
        offsets: list[int] = []
        for start, end in stretches:
            pieces += [self.text[kept:start], new]
            offsets += [*self.offsets[kept:start], *[*self.offsets[start : start + 1]] * len(new)]
            kept = max(kept, end)
        return (
            Traced("".join(pieces) + self.text[kept:], [*offsets, *self.offsets[kept:]]) if pieces else self
        )
