"""What an answer rests on. A cached one must go when one of these is in the news.

A path stands for any change to that file, and a name for a file or folder that comes or goes. A word stands
for the files that hold it or have held it. What the past holds never changes, so it is not noted.
"""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

Memory = dict[Any, tuple[Any, set[str]]]  # answers, each with what was read for it


def as_departure(word: str) -> str:
    """Stands for a line with the word leaving any file."""
    return f"/left {word}"


def in_file(word: str, path: str) -> str:
    """Stands for a line with the word coming to this file, or leaving it."""
    return f"/{word} {path}"


def as_tested(word: str) -> str:
    """Stands for the tests that hold the word."""
    return f"/tested {word}"


class Reads(list[str]):
    """All that has been looked up, in order, so that what one piece of work read is a slice of it."""

    add, update = list.append, list.extend

    def since(self, mark: int) -> set[str]:
        """What was read since the list had that length."""
        return set(self[mark:])

    def remember(self, memory: Memory, key: object, compute: Callable[[], T]) -> T:
        """Compute a value once. What it read counts as read each time that it is used."""
        if key not in memory:
            mark = len(self)
            memory[key] = compute(), self.since(mark)
            del self[mark:]
        answer: T = memory[key][0]
        self.extend(memory[key][1])
        return answer
