"""A moment that is asked about, which each repository finds in its own history."""

from datetime import date
from pathlib import Path
from typing import NamedTuple


class Past(NamedTuple):
    day: date
    time: int | None = None  # in seconds since 1970; None for the end of the day
    repository: Path | None = None  # the shared git directory of the one in which it was named,
    commit: str | None = None  # and the commit there
