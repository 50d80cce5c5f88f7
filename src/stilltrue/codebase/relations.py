"""Pieces of code, the edges between them, and what a source of such edges must answer."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from stilltrue.codebase.repos.diffs import Diff

CALLS, IMPLEMENTS = "calls", "implements"


class Code(NamedTuple):
    """A symbol, a file or a folder."""

    repo: str
    path: str
    symbol: str | None = None
    parts: tuple[str, ...] = ()  # the symbol's owners, then its own name

    def __str__(self) -> str:
        return f"{self.repo}:{self.path}" + (f"::{self.symbol}" if self.symbol else "")

    def contains(self, other: "Code") -> bool:
        if self.repo != other.repo or self == other:
            return False
        if self.path != other.path:
            return not self.symbol and (self.path == "." or other.path.startswith(f"{self.path}/"))
        return len(self.parts) < len(other.parts) and other.parts[: len(self.parts)] == self.parts

    def as_json(self) -> dict[str, Any]:
        return {"repo": self.repo, "path": self.path, "symbol": self.symbol}


class Call(NamedTuple):
    source: Code
    relation: str
    target: Code


class ScipState(NamedTuple):
    """How far an index behind an answer can be trusted."""

    repo: str
    file: str
    state: str  # "current", "outdated" or "unreadable"
    message: str | None


class EdgeSource(Protocol):
    """Of one repo."""

    def members(self, path: str) -> list[Code]: ...

    def outgoing(self, code: Code) -> list[Call]: ...

    def incoming(self, code: Code) -> list[Call]: ...

    def states(self, paths: Iterable[str]) -> tuple[ScipState, ...]:
        """For the answers so far, and for these files."""

    def into_changes(self, diff: Diff) -> tuple[list[Call], tuple[ScipState, ...]]:
        """The edges that end in code which the diff changes or deletes."""
