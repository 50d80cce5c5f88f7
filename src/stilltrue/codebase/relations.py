"""Pieces of code, and the edges between them."""

from typing import Any, NamedTuple

CALLS, IMPLEMENTS, REFERENCES = "calls", "implements", "references"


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
