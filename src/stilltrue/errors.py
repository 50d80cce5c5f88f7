"""The two ways things go wrong: a job that cannot be done, and one bad file among many."""

from collections.abc import Iterable
from typing import NamedTuple


class StilltrueError(Exception):
    """The job cannot be done. The message names the cause and the remedy."""


class Problem(NamedTuple):
    """A fault in one file. It is reported, and the run goes on."""

    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class TextError(ValueError):
    """Text that cannot be read or edited safely. Whoever knows the file makes a Problem of it."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line

    def at(self, path: str) -> Problem:
        return Problem(path, self.line, str(self))


def listed(items: Iterable[str], most: int = 10) -> str:
    """Items for the end of a message, one a line."""
    lines = list(items)
    more = [f"and {len(lines) - most} more"] if len(lines) > most else []
    return "".join(f"\n  {line}" for line in lines[:most] + more)


def some(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
