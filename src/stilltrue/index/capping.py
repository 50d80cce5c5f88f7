"""Every answer is capped, and says how much it left out."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

DEFAULT_LIMIT = 50
MOST_DETAILS = 20  # of the anchors under one note, and of the problems beside an answer


def capped(items: Sequence[T], limit: int) -> tuple[tuple[T, ...], int]:
    """The first `limit` items, or all for 0, and the number of the rest."""
    kept = tuple(items[:limit] if limit > 0 else items)
    return kept, len(items) - len(kept)
