"""What became of a plan."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from stilltrue.errors import Problem


@dataclass
class Outcome:
    written: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # written, but they hold the user's edits too
    unsettled: list[str] = field(default_factory=list)  # edited too recently to be written
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    commit: str | None = None

    def warn(self, warnings: Iterable[str]) -> None:
        """Add those that have not been given yet."""
        self.warnings += [warning for warning in warnings if warning not in self.warnings]
