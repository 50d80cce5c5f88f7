"""Printing: rich on a terminal, plain lines when piped. Results go to stdout, the rest to stderr."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

from stilltrue.coverage import Coverage
from stilltrue.errors import Problem
from stilltrue.wording import printable as printable

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")

SCHEMA = 1
ALSO_IN_JSON = "stilltrue.json"  # in click's `meta`: keys that a shared flag adds to any answer
_PROGRESS_AFTER_SECONDS = 0.5


def is_terminal() -> bool:
    return sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR"))


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str = "", style: str | None = None) -> None:
    if style and is_terminal():
        console().print(printable(text), style=style, soft_wrap=True)
    else:
        click.echo(printable(text))


def warn(text: str) -> None:
    click.secho(printable(text), err=True, fg=None if os.environ.get("NO_COLOR") else "yellow")


def print_coverage(coverage: Coverage, as_json: bool) -> None:
    """End a run that judged only a part by saying how much, and one that judged nothing with an error."""
    coverage.require_some()
    if coverage.shortfall and as_json:
        warn(coverage.shortfall)
    elif coverage.shortfall:
        say(coverage.shortfall, "yellow")


def print_json(document: Mapping[str, Any]) -> None:
    shared = click.get_current_context().meta.get(ALSO_IN_JSON, {})
    click.echo(
        json.dumps({"schema": SCHEMA, **shared, **document}, indent=2 if sys.stdout.isatty() else None)
    )


def print_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        warn(f"{problem}.")


def print_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], styles: Mapping[str, str] | None = None
) -> None:
    """A cell that is a key of `styles` is coloured and put in words. Piped, a row is tab-separated."""
    if not is_terminal():
        click.echo(
            "".join("\t".join(printable(cell) for cell in row).rstrip() + "\n" for row in rows), nl=False
        )
        return
    from stilltrue.cli.tables import fitted_table

    screen = console()
    screen.print(fitted_table(headings, rows, styles or {}, screen.width))


def print_diff(lines: Iterable[str]) -> None:
    if not is_terminal():
        click.echo("".join(printable(line) + "\n" for line in lines), nl=False)
        return
    from rich.text import Text

    text = Text("\n").join(Text(printable(line), diff_style(line)) for line in lines)
    console().print(text, soft_wrap=True)


def diff_style(line: str) -> str:
    if line.startswith(("--- ", "+++ ")):
        return "bold"
    return {"+": "green", "-": "red", "@": "cyan"}.get(line[:1], "")


def print_annotation(level: str, file: str, line: int, title: str, message: str) -> None:
    """One GitHub Actions annotation. `file` is an absolute path."""
    from stilltrue.masking import masked

    def escaped(text: str, special: str) -> str:
        return "".join(f"%{ord(letter):02X}" if letter in special else letter for letter in text)

    relative = os.path.relpath(file, os.environ.get("GITHUB_WORKSPACE"))
    path, title = (escaped(text, "%\r\n:,") for text in (relative, title))
    say(f"::{level} file={path},line={line},title={title}::" + escaped(masked(message), "%\r\n"))


def progress(items: Sequence[T], description: str) -> Iterator[T]:
    """Yield the items, with a bar on a terminal once the work has proved long."""
    started = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - started > _PROGRESS_AFTER_SECONDS and sys.stderr.isatty():
            from rich.progress import Progress

            with Progress(console=console(stderr=True), transient=True) as bar:
                yield from bar.track(items[done:], len(items), completed=done, description=description)
            return
        yield item


def one_item_a_line(document: dict[str, object]) -> str:
    """So that two exports can be compared with diff."""

    def written(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f'  "{key}": {written(value)}' for key, value in document.items()) + "\n}"
