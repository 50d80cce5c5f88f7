"""The two ways things go wrong: a job that cannot be done, and one bad file among many."""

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
