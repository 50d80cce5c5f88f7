"""Compare two versions of a file line by line, quickly however many lines differ."""

from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from typing import TypeVar

_MOST_LINES_FOR_DIFFLIB = 1000

_Line = TypeVar("_Line")


class LineMatcher(SequenceMatcher[_Line]):
    """difflib's matches read best, but it takes minutes over a long note with many edits."""

    def __init__(self, old: Sequence[_Line], new: Sequence[_Line]) -> None:
        super().__init__(None, old, new)
        self._versions: tuple[Sequence[_Line], Sequence[_Line]] = old, new

    def get_matching_blocks(self) -> list[Match]:
        if max(map(len, self._versions)) <= _MOST_LINES_FOR_DIFFLIB:
            return super().get_matching_blocks()
        from rapidfuzz.distance import Levenshtein

        numbers: dict[_Line, int] = {}
        old, new = ([numbers.setdefault(line, len(numbers)) for line in lines] for lines in self._versions)
        return [Match(*block) for block in Levenshtein.editops(old, new, score_hint=64).as_matching_blocks()]


def hunks(old: list[str], new: list[str]) -> Iterator[str]:
    """The lines of a unified diff, after its two headers."""
    for group in LineMatcher(old, new).get_grouped_opcodes(2):
        yield f"@@ -{_range(group[0][1], group[-1][2])} +{_range(group[0][3], group[-1][4])} @@"
        for action, old_start, old_end, new_start, new_end in group:
            yield from (f"{' ' if action == 'equal' else '-'}{line}" for line in old[old_start:old_end])
            if action != "equal":
                yield from (f"+{line}" for line in new[new_start:new_end])


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"
