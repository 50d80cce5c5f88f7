"""The cells of a table's row, with the titles of their columns."""

import re
from functools import lru_cache
from itertools import pairwise

from stilltrue.patterns import regex
from stilltrue.prose.text.traced import Traced

_HEADER = regex(r"^([^|\n]*+\|.*+)\n[ \t>]*+\|?[ :]*+-[-| :]*\r?(?:\n[ \t>]*\|.*)*+\Z", re.MULTILINE)
_CELL_END = regex(r"(?<!\\)\|")


@lru_cache(maxsize=1)  # each mention of a row asks
def row_cells(text: str, start: int, end: int) -> list[Traced]:
    """The cells of the row in this stretch of a note, or none if it is no row."""
    row = Traced.of(text, start, end)
    return _cells(row) if row.text.lstrip("> \t").startswith("|") else []


@lru_cache(maxsize=1)
def column_titles(text: str, start: int, end: int) -> list[str]:
    """The titles in the header above the row in this stretch of a note."""
    header = _HEADER.search(text[text.rfind("\n\n", 0, start) + 1 : end])
    return [cell.text for cell in _cells(Traced.of(header[1], 0, len(header[1])))] if header else []


def _cells(row: Traced) -> list[Traced]:
    row = row.strip("> \t\r")
    row = row.cut(1) if row.text.startswith("|") else row
    bars = [-1, *(bar.start() for bar in _CELL_END.finditer(row.text)), len(row.text)]
    return [row.cut(left + 1, right).strip() for left, right in pairwise(bars)]
