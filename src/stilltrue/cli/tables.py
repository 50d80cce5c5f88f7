"""Fit a table to the terminal without breaking a word, since a broken path cannot be read or copied."""

from collections.abc import Iterator, Mapping, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from stilltrue.wording import in_words, printable

_GAP = 3  # between two columns
_NARROWEST_TEXT = 20  # below this, a sentence becomes a column of single words


def fitted_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], styles: Mapping[str, str], width: int
) -> RenderableType:
    """Return columns if they fit, and otherwise each row's first cell with the others below it."""
    cells = [
        [Text(in_words(cell), styles[cell]) if cell in styles else Text(printable(cell)) for cell in row]
        for row in rows
    ]
    columns = [[heading, *(row[at].plain for row in cells)] for at, heading in enumerate(headings)]
    widths = _widths(columns, width - _GAP * (len(columns) - 1))
    if widths is None:
        return Group(*_stacked(cells))
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, header_style="bold")
    for heading, each in zip(headings, widths, strict=True):
        table.add_column(heading, width=each, overflow="fold")
    for row in cells:
        table.add_row(*row)
    return table


def _widths(columns: list[list[str]], room: int) -> list[int] | None:
    """The first column stays whole. The others get their longest word, and share what is left."""
    full = [max(map(cell_len, column)) for column in columns]
    words = [max(cell_len(word) for cell in column for word in cell.split(" ")) for column in columns]
    widths = [
        full[0],
        *(min(most, max(word, _NARROWEST_TEXT)) for most, word in zip(full[1:], words[1:], strict=True)),
    ]
    if sum(widths) > room:
        return None
    for done, at in enumerate(sorted(range(len(full)), key=lambda at: full[at] - widths[at])):
        widths[at] = min(full[at], widths[at] + (room - sum(widths)) // (len(full) - done))
    return widths


def _stacked(cells: list[list[Text]]) -> Iterator[RenderableType]:
    for first, *rest in cells:
        yield Text.assemble(first, style="bold")
        yield Padding(Text(" · ").join(filter(None, rest)), (0, 0, 0, 2), expand=False)
