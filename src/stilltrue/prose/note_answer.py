"""What the rules find in one note. It is cached, and passed between processes, as a plain tuple."""

from typing import Any, NamedTuple

from stilltrue.prose.doubt import Doubt


class NoteAnswer(NamedTuple):
    rows: list[tuple[Any, ...]]  # of the doubts that stand
    mentions: int
    names_code: bool
    unchecked: str
    undated: str
    silenced: list[str]  # the ids of the doubts that a cue silences
    moves: list[tuple[str, ...]]  # each `StoredMove` that was followed, then the loss's id

    @property
    def doubts(self) -> list[Doubt]:
        return [*map(Doubt.from_row, self.rows)]
