"""The screen of a review: a title and the keys that stay in view, and between them a text that scrolls."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import click
from rich.console import Group
from rich.control import Control
from rich.screen import Screen as WholeScreen
from rich.text import Text

from stilltrue.changes.outcome import Outcome
from stilltrue.cli.output import console, say, warn
from stilltrue.cli.writes import print_outcome
from stilltrue.wording import printable

_DOWN, _UP, _NEXT_PAGE, _LAST_PAGE = (
    ("\x1b[B", "\x1bOB"),
    ("\x1b[A", "\x1bOA"),
    (" ", "\x1b[6~"),
    ("\x1b[5~",),
)


def styled(text: str, style: str = "") -> Text:
    """Make a line that cannot steer the terminal."""
    return Text(printable(text).expandtabs(4), style)


class ReviewPage(NamedTuple):
    title: str
    position: str
    lines: Sequence[Text]
    keys: Sequence[str]  # a line each
    must_read: int = 0  # how many of the lines must have been in view before `writing_key` counts
    writing_key: str = ""


class Screen:
    """On a terminal it draws each page in place. In a pipe it prints them, and reads a line for each key."""

    def __init__(self) -> None:
        self._console = console()
        self._is_live = sys.stdin.isatty() and sys.stdout.isatty() and not self._console.is_dumb_terminal
        self._message = ""
        self._outcome = Outcome()

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Warnings are printed afterwards, where they stay to be read."""
        self._take_over(True)
        try:
            yield
        finally:
            self._take_over(False)
            if self._message:
                warn(self._message)
            print_outcome(self._outcome, quiet=True)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Lend the terminal to an editor or a prompt."""
        self._take_over(False)
        try:
            yield
        finally:
            self._take_over(True)

    def tell(self, message: str) -> None:
        """Show a message with the next page."""
        if self._is_live:
            self._message = f"{self._message} {message}".strip()
        else:
            warn(message)

    def keep(self, outcome: Outcome) -> None:
        """Keep the warnings of a write for the end."""
        self._outcome.left_out += [path for path in outcome.left_out if path not in self._outcome.left_out]
        self._outcome.warnings += [text for text in outcome.warnings if text not in self._outcome.warnings]

    def ask(self, page: ReviewPage) -> str:
        """Show a page, and return the key or word that answers it. The end of input is `q`."""
        try:
            return self._ask_live(page) if self._is_live else self._ask_plainly(page)
        except (KeyboardInterrupt, EOFError):
            return "q"

    def show(self, page: ReviewPage) -> None:
        """Show a page that needs no answer."""
        if self._is_live:
            self._ask_live(page._replace(keys=["Space scrolls, and any letter goes back."], must_read=0))
        else:
            say("\n".join(line.plain for line in page.lines))

    def _take_over(self, is_ours: bool) -> None:
        if self._is_live:
            self._console.set_alt_screen(is_ours)
            self._console.show_cursor(not is_ours)

    def _ask_plainly(self, page: ReviewPage) -> str:
        lines = [f"== {page.title} ({page.position})", *(line.plain for line in page.lines), *page.keys]
        say("\n".join(lines))
        return (click.getchar() if sys.stdin.isatty() else sys.stdin.readline() or "q").strip()

    def _ask_live(self, page: ReviewPage) -> str:
        message, self._message, top, seen = self._message, "", 0, 0
        while True:
            rows = self._wrapped(page.lines)
            foot = self._wrapped([styled(message, "yellow")] * bool(message) + [*map(styled, page.keys)])
            room = max(1, self._console.height - len(foot) - 3)
            top = max(0, min(top, len(rows) - room))
            seen = max(seen, top + room)
            self._draw(page, rows[top:], room, foot)
            key = click.getchar()
            if key == page.writing_key and seen < len(self._wrapped(page.lines[: page.must_read])):
                message, key = f"There is more to read first. Then press `{key}` again.", _NEXT_PAGE[0]
            steps = {_DOWN: 1, _UP: -1, _NEXT_PAGE: room, _LAST_PAGE: -room}
            if not (step := sum(distance for keys, distance in steps.items() if key in keys)):
                # A fix in a long note takes a moment, and keys that are pressed meanwhile are dropped.
                self._draw(page, rows[top:], room, [styled("Working…", "dim"), *[Text()] * (len(foot) - 1)])
                return key.strip()
            top += step

    def _wrapped(self, lines: Sequence[Text]) -> list[Text]:
        """What wraps stays to the right of where its line began."""
        rows, width = [], self._console.width
        for line in (part for text in lines for part in text.split(allow_blank=True)):
            indent = min(len(line) - len(line.plain.lstrip(" +-")), width // 2)
            first, *rest = line[indent:].wrap(self._console, width - indent) or [Text()]
            rows += [line[:indent] + first, *(Text(" " * indent) + row for row in rest)]
        return rows

    def _draw(self, page: ReviewPage, rows: list[Text], room: int, foot: list[Text]) -> None:
        width = self._console.width
        title, space = styled(page.title, "bold cyan"), max(2, width - len(page.position) - 2)
        while title.cell_len > space:  # the note's name is at the end
            title = styled("…" + title.plain[2:], "bold cyan")
        title.align("left", space + 2)
        below = f" {len(rows) - room:,} more lines: Space " if len(rows) > room else ""
        body = [*rows[:room], *[Text()] * (room - len(rows))]
        rules = styled("─" * width, "dim"), styled(below.center(width, "─"), "dim")
        lines = [title + styled(page.position, "dim"), rules[0], *body, rules[1], *foot]
        self._console.control(Control.home())
        self._console.print(WholeScreen(Group(*lines), application_mode=False), end="", no_wrap=True)
