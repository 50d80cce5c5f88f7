"""The file of `migrate rename --map`, as people, scripts and spreadsheets write it."""

import csv
import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from stilltrue.config import read_settings_text
from stilltrue.errors import StilltrueError
from stilltrue.patterns import regex

_ARROW = regex(r"-?->|=>|→")
_TITLES = [
    re.compile(rf"(?:{words})(?:[ _-]?(?:name|path|file))?", re.IGNORECASE)
    for words in ("old|from|source|src|before", "new|to|target|dest|dst|destination|after")
]
_NO_ROW = regex(r"#.*|---|```\w*|sep=.|[\s,;\"]*")


def read_map(file: Path) -> list[tuple[str, str]]:
    if not file.exists():
        raise StilltrueError(f"There is no file {file}. Give --map a file with `OLD -> NEW` on each line.")
    text = read_settings_text(file)
    if re.match(r'\s*(?:\{\s*["}]|\[\s*[]{]|\[\s*\[\s*")', text):
        return _json_renames(file, text)
    numbered = enumerate((line.strip() for line in re.split(r"\r\n?|\n", text)), 1)
    lines = {number: line for number, line in numbered if not _NO_ROW.fullmatch(line)}
    split = _splitter(list(lines.values()))
    rows = {number: split(line) for number, line in lines.items()}
    if not rows:
        raise StilltrueError(f"{file} holds no rename. Write `OLD -> NEW` on each line.")
    first = min(rows)
    # `Old -> New` is a rename, as nobody gives such a list a row of titles.
    titled = None if _ARROW.search(lines[first]) else _columns(rows[first])
    old, new = titled or (0, 1)
    width = len(rows.pop(first)) if titled else 2
    for number, cells in rows.items():
        if not max(old, new) < len(cells) <= width or not (cells[old] and cells[new]):
            raise StilltrueError(f"{file}:{number}: this is not one rename. Write it as `OLD -> NEW`.")
    return [(cells[old], cells[new]) for cells in rows.values()]


def _columns(titles: list[str]) -> tuple[int, int] | None:
    """Where the old and the new name stand, if these are titles."""
    old, new = ([at for at, title in enumerate(titles) if kind.fullmatch(title)] for kind in _TITLES)
    return (old[0], new[0]) if len(old) == len(new) == 1 else None


def _splitter(lines: list[str]) -> Callable[[str], list[str]]:
    """A name may hold a comma or a space, so arrows and tabs come first, then what gives titles or pairs."""
    if any("\t" in line or _ARROW.search(line) for line in lines):
        return _by_arrow_or_tab
    splitters = [partial(_cells, delimiter=delimiter) for delimiter in ":;, "]
    return max(
        splitters,
        key=lambda split: (
            any(map(_columns, map(split, lines[:1]))),
            sum(len(split(line)) == 2 for line in lines),
        ),
    )


def _by_arrow_or_tab(line: str) -> list[str]:
    parts = line.split(" -> ") if " -> " in line else [] if "\t" in line else _ARROW.split(line)
    return [_unquoted(part.strip()) for part in parts] or list(filter(None, _cells(line, "\t")))


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        cells = [
            cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        ]
    except csv.Error:
        return []
    while cells and not cells[-1]:
        cells.pop()
    return list(map(_unquoted, cells))


def _unquoted(name: str) -> str:
    return name[1:-1] if re.fullmatch(r"""(["'`])(?:(?!\1).)+\1""", name) else name


def _json_renames(file: Path, text: str) -> list[tuple[str, str]]:
    try:
        # As pairs, so that a name given twice is not lost.
        rows = json.loads(text, object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        raise StilltrueError(f"{file} is not valid JSON: {error}. Correct it.") from error
    names = []
    for number, row in enumerate(rows, 1):
        if isinstance(rows, list) and isinstance(row, tuple):
            row = [value for title in _TITLES for key, value in row if title.fullmatch(key)]
        match row:
            case [str(old), str(new)]:
                names.append((old, new))
            case _:
                raise StilltrueError(f'{file}: item {number} is not one rename. Write {{"OLD": "NEW", …}}.')
    return names
