"""Take a change of ours back out of a file that has been edited since."""

from collections.abc import Iterator

from stilltrue.changes.line_diff import LineMatcher


def without_change(current: bytes, old: bytes, new: bytes) -> tuple[bytes, bool]:
    """`current` with each line that is still as we wrote it put back, and whether none of ours can remain.

    `current` may stem from `old` or from `new`. A line that someone has edited is left as it is.
    """
    old_lines, new_lines, lines = (data.splitlines(keepends=True) for data in (old, new, current))
    from_new, from_old = _places(new_lines, lines), _places(old_lines, lines)
    whole = True
    for written, original in reversed(list(_hunks(new_lines, old_lines))):
        if (place := _intact(written, from_new)) is not None:
            lines[place : place + len(written)] = old_lines[original.start : original.stop]
        elif _intact(original, from_old) is None:
            whole = False
    return b"".join(lines), whole


def _hunks(first: list[bytes], second: list[bytes]) -> Iterator[tuple[range, range]]:
    for action, *edges in LineMatcher(first, second).get_opcodes():
        here, there = range(*edges[:2]), range(*edges[2:])
        if action == "replace" and len(here) == len(there):
            yield from ((range(i, i + 1), range(j, j + 1)) for i, j in zip(here, there, strict=True))
        elif action != "equal":
            yield here, there


def _places(first: list[bytes], second: list[bytes]) -> dict[int, int]:
    """Where each surviving line of `first` is in `second`. The two edges count as lines."""
    blocks = LineMatcher(first, second).get_matching_blocks()
    places = {i + step: j + step for i, j, size in blocks for step in range(size)}
    return places | {-1: -1, len(first): len(second)}


def _intact(lines: range, places: dict[int, int]) -> int | None:
    """Where these lines now start. A gap between lines is intact while its two neighbours touch."""
    needed = lines or range(lines.start - 1, lines.start + 1)
    shifts = {places[line] - line if line in places else None for line in needed}
    shift = shifts.pop()
    return None if shifts or shift is None else lines.start + shift
