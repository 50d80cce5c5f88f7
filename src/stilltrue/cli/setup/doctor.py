"""`stilltrue doctor`."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import click

from stilltrue.cli.options import json_option, repos_option, vault_option
from stilltrue.cli.output import console, is_terminal, print_json, say
from stilltrue.doctor.checks import diagnose
from stilltrue.doctor.diagnosis import Diagnosis, explained, ok
from stilltrue.errors import StilltrueError
from stilltrue.review.queue import stale_paths
from stilltrue.wording import counted, printable
from stilltrue.workspace import open_workspace

_SIGNS = {"ok": ("✓", "green"), "warning": ("!", "yellow"), "error": ("✗", "red")}


@click.command()
@click.option(
    "--compare", is_flag=True, help="Ask both Obsidian and the built-in backend, and show differences."
)
@json_option
@vault_option
@repos_option
def doctor(vault: Path | None, repos: tuple[Path, ...], compare: bool, as_json: bool) -> None:
    """Check git, the repos, the grammars, the queue and Obsidian, and say how to mend what is wrong.

    Writes nothing. Exits 2 if something keeps stilltrue from working, and 0 after mere warnings.
    """
    stale = 0
    try:
        with open_workspace(vault, repos) as workspace:
            found = list(diagnose(workspace, compare))
            if not any(diagnosis.status == "error" for _, diagnosis in found):
                stale = len(stale_paths(workspace.vault))
    except StilltrueError as error:
        found = [("vault", explained("error", str(error)))]
    statuses = Counter(diagnosis.status for _, diagnosis in found)
    if as_json:
        print_json({"checks": [{"check": name, **diagnosis._asdict()} for name, diagnosis in found]})
    else:
        (_print_grid if is_terminal() else _print_lines)(found)
        faults = [counted(statuses[status], status) for status in ("error", "warning") if statuses[status]]
        say(f"\n{' and '.join(faults) or ('The set-up is sound' if stale else 'All is well')}.", "bold")
        if stale:
            say(f"The queue holds {counted(stale, 'stale note')}. `stilltrue status` says where and why.")
    if statuses["error"]:
        raise click.exceptions.Exit(2)


def _print_lines(found: list[tuple[str, Diagnosis]]) -> None:
    for name, (status, message, remedy) in found:
        say(f"{status}: {name}: {message} {remedy or ''}".rstrip())


def _print_grid(found: list[tuple[str, Diagnosis]]) -> None:
    from rich.table import Column, Table
    from rich.text import Text

    grid = Table.grid(Column(), Column(style="bold", no_wrap=True), Column(overflow="fold"), padding=(0, 1))
    for (name, (status, message, remedy)), (_, following) in pairwise([*found, ("", ok(""))]):
        # A run of faults with one remedy shows it once.
        advice = Text(printable(f"\n{remedy}") if remedy and remedy != following.remedy else "", "cyan")
        grid.add_row(Text(*_SIGNS[status]), name, Text(printable(message)) + advice)
    console().print(grid)
