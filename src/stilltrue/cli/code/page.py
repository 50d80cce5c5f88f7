"""An answer as titled lists in columns. Each row starts with a place that an editor or a terminal opens."""

import os
import shutil
from collections.abc import Callable, Sequence

import click

from stilltrue.callgraph.answer import Answer, Row
from stilltrue.cli.output import is_terminal, warn
from stilltrue.index.capping import capped
from stilltrue.wording import counted, printable

_WIDEST_COLUMN, _LEAST_REMARK = 56, 40
_STYLES: tuple[dict[str, object], ...] = ({"fg": "cyan"}, {}, {"dim": True})


def _in_a_row(text: str) -> str:
    """A file's name may hold a line break."""
    return printable(text).replace("\n", " ")


class Page:
    def __init__(self, answer: Answer, limit: int) -> None:
        self.facts, self.lists, self.limit = answer.facts, answer.lists, limit
        self._has_colour = is_terminal() and not os.environ.get("NO_COLOR")
        self._width = shutil.get_terminal_size().columns if is_terminal() else 0
        self._is_empty = True

    def _styled(self, text: str, **style: object) -> str:
        return click.style(text, **style) if self._has_colour and text and style else text  # type: ignore[arg-type]

    def line(self, text: str, **style: object) -> None:
        click.echo(self._styled(_in_a_row(text), **style), color=True)
        self._is_empty = False

    def paragraph(self, text: str, **style: object) -> None:
        if not self._is_empty:
            click.echo()
        self.line(text, **style)

    def section(
        self, title: str, rows: list[Row], cells: Callable[[Row], Sequence[str]], most: int | None = None
    ) -> None:
        """Nothing for no rows. `most` is a lower cap, for a list that is only an aside."""
        if rows:
            self.paragraph(title.replace("#", f"{len(rows):,}"), bold=True)
            shown, omitted = capped(rows, min(self.limit, most or self.limit))
            self.table([cells(each) for each in shown])
            self.more(omitted)

    def more(self, omitted: int) -> None:
        if omitted:
            self.line(f"  and {omitted:,} more; --limit 0 gives all", dim=True)

    def table(self, rows: Sequence[Sequence[str]]) -> None:
        """A place, a name and a remark. Only the remark is ever cut, to fit a terminal."""
        rows = [[_in_a_row(cell) for cell in row] for row in rows]
        widths = [
            max((len(row[at]) for row in rows if len(row[at]) <= _WIDEST_COLUMN), default=0) for at in (0, 1)
        ]
        for place, name, remark in rows:
            cells = [place.ljust(widths[0]), name.ljust(widths[1]) if remark else name]
            room = self._width - len(f"  {cells[0]}  {cells[1]}  ")
            if self._width and len(remark) > (room := max(room, _LEAST_REMARK)):
                remark = remark[: room - 1] + "…"
            styled = (
                self._styled(cell, **style) for cell, style in zip((*cells, remark), _STYLES, strict=True)
            )
            click.echo(("  " + "  ".join(filter(None, styled))).rstrip(), color=True)

    def close(self) -> None:
        facts = self.facts
        left = f"{counted(facts['unresolved'], 'call')} left unresolved in {facts['repo']}"
        self.paragraph(f"{left}. Code with no callers here may still be used.", dim=True)
        for each in facts["skipped"][:3]:
            warn(f"{each['path']} has no symbols or edges here: {each['reason']}.")
        for state in facts["scip"]:
            if state["message"]:
                warn(f"Calls may be missing or out of date: {state['message']}.")
