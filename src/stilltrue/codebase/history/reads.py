"""What an answer rests on. A cached one must go when one of these words, names or paths is in the news."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

Memory = dict[Any, tuple[Any, set[str]]]  # answers, each with what was read for it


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
