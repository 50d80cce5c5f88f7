"""What an answer rests on. A cached one must go when one of these is in the news.

A path stands for any change to that file, and a word for the files that hold it or have held it. What the
past holds never changes, so it is not noted. Each way of asking the history notes its own.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from stilltrue.paths import file_name

T = TypeVar("T")

Memory = dict[Any, tuple[Any, set[str]]]  # answers, each with what was read for it

ANY_MERGE = "/merge"  # where an answer rests on there being no merge


def as_named(path: str) -> str:
    """Stands for a file or folder with this one's name coming or going."""
    return f"/named {file_name(path)}"


def as_within(path: str) -> str:
    """Stands for the same, and for a file that comes or goes inside such a folder."""
    return f"/within {file_name(path)}"


def as_authored(time: int) -> str:
    """Stands for the arrival of a commit that was authored in that hour or in the one before."""
    return f"/authored {time // 3600}"


def as_rarer(word: str) -> str:
    """Stands for a file ceasing to hold the word. Nothing else undoes that some file or many hold it."""
    return f"/rarer {word}"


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

    def forget(self, mark: int) -> None:
        """Drop what was read since then, as the answer has turned out not to rest on it."""
        del self[mark:]

    def remember(self, memory: Memory, key: object, compute: Callable[[], T]) -> T:
        """Compute a value once. What it read counts as read each time that it is used."""
        if key not in memory:
            mark = len(self)
            memory[key] = compute(), self.since(mark)
            self.forget(mark)
        answer: T = memory[key][0]
        self.extend(memory[key][1])
        return answer
