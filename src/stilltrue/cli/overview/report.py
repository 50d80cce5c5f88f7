"""`stilltrue report`."""

from pathlib import Path

import click

from stilltrue.actions.overview import look_over
from stilltrue.cli.options import as_of_option, with_workspace
from stilltrue.cli.output import print_problems, progress, say, warn
from stilltrue.config import EVIDENCE_LEVELS, expanded
from stilltrue.errors import StilltrueError
from stilltrue.report.contents import contents_of
from stilltrue.report.writing import page_of
from stilltrue.safe_files import replace_file
from stilltrue.wording import counted
from stilltrue.workspace import Workspace


@click.command()
@click.option(
    "--output", "-o", required=True, type=click.Path(dir_okay=False), metavar="FILE", help="The HTML file."
)
@click.option(
    "--evidence",
    type=click.Choice(EVIDENCE_LEVELS),
    help="`diff` shows lines of code, and `none` not even commits. Default: the vault's setting.",
)
@as_of_option
@with_workspace
def report(workspace: Workspace, output: str, evidence: str | None) -> None:
    """Write one HTML page: health and its trend, the review queue, and the graph of notes and code.

    The page needs no server and no network. It quotes your notes, so share it as you would the vault.
    """
    file = expanded(output)
    _check_destination(file)
    left_out = workspace.vault.leave_out_ignored()
    overview = look_over(workspace, progress, every_mention=True)
    page = page_of(contents_of(workspace, overview, evidence or workspace.vault.config.evidence, progress))
    try:
        replace_file(file, page)
    except OSError as error:
        raise StilltrueError(
            f"{file} could not be written, and is as it was: {error.strerror}. Fix that and run again."
        ) from error
    print_problems(overview.status.problems)
    for warning in overview.standings.warnings:
        warn(warning)
    tally = overview.status.tally
    notes = f"{counted(tally.notes, 'note')}, {tally.stale:,} stale, {tally.doubted:,} doubted"
    say(f"Wrote {file} ({len(page) / 1e6:.1f} MB): {notes}.")
    if left_out:
        say(f"It leaves out {counted(left_out, 'note')} that git ignores.")


def _check_destination(file: Path) -> None:
    """A slip of the shell's completion must not cost a note."""
    if file.is_file() and file.stat().st_size and file.resolve().suffix.lower() not in (".html", ".htm"):
        raise StilltrueError(f"{file} exists, and is no HTML file. Give --output a name that ends in .html.")
