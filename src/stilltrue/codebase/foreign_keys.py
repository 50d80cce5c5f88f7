"""Foreign keys, as edges from a column to the column or table that it refers to."""

from collections.abc import Iterator
from contextlib import suppress
from os.path import commonpath

from stilltrue.codebase.relations import REFERENCES, Call, Code
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols.formats import SQL, format_of, names
from stilltrue.codebase.symbols.symbol import Outline
from stilltrue.errors import TextError


def foreign_keys(repo: str, snapshot: Snapshot) -> list[Call]:
    outlines: dict[str, Outline] = {}
    for path in snapshot.files():
        with suppress(TextError):
            if format_of(path) == SQL and (source := snapshot.source(path)):
                outlines[path] = source.outline
    creators: dict[str, list[str]] = {}
    for path, outline in outlines.items():
        for table in outline.created:
            creators.setdefault(table.lower(), []).append(path)
    return sorted({call for path in outlines for call in _from_file(repo, path, outlines, creators)})


def _from_file(
    repo: str, path: str, outlines: dict[str, Outline], creators: dict[str, list[str]]
) -> Iterator[Call]:
    """To the file that creates the table. Of several, one must be nearer than the others."""
    columns = {symbol.name: symbol for symbol in outlines[path].symbols}
    for name, table, column in outlines[path].references:
        found = [
            (len(commonpath([path, other])), other, symbol)
            for other in dict.fromkeys(creators.get(table[-1].lower(), ()))
            for symbol in names.resolve(f"table {names.written(table)}", outlines[other].symbols, is_sql=True)
        ]
        nearest = [each for each in found if each[0] == max(nearness for nearness, _, _ in found)]
        if len(nearest) == 1:
            _, other, target = nearest[0]
            if column:
                spelled = f"column {names.written((*target.parts, column))}"
                target = next(iter(names.resolve(spelled, outlines[other].symbols, is_sql=True)), target)
            source = Code(repo, path, name, columns[name].parts)
            yield Call(source, REFERENCES, Code(repo, other, target.name, target.parts))
