"""`stilltrue new`."""

import click

from stilltrue.actions.authoring import create_note
from stilltrue.actions.writes import Mode
from stilltrue.cli.output import is_terminal, say
from stilltrue.cli.writes import print_done, print_outcome, writing_options
from stilltrue.vault.note import TYPES
from stilltrue.workspace import Workspace


class _OpenChoice(click.Choice[str]):
    """For help and completion. Only the vault can say what else it takes."""

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return value


@click.command()
@click.argument("title")
@click.option(
    "--type",
    "note_type",
    type=_OpenChoice(TYPES),
    default="decision",
    show_default=True,
    help="Which template to use. The setting `types` adds your own.",
)
@click.option(
    "--project", metavar="NAME", help="Sets the tag and the folder. Default: the one that you are in."
)
@click.option("--folder", metavar="DIR", help="From the vault's root. Default: beside the project's notes.")
@click.option("--force", is_flag=True, help="Go on even if the vault has similar notes.")
@writing_options
def new(
    workspace: Workspace,
    title: str,
    note_type: str,
    project: str | None,
    folder: str | None,
    force: bool,
    mode: Mode,
    as_json: bool,
) -> None:
    """Start a note from a template. If the vault has notes on the same subject, list them and stop."""
    done = create_note(workspace, title, note_type, project, folder, force, mode=mode)
    path = done.subject.path
    if as_json or mode == "dry run" or is_terminal():
        print_done(done, mode, as_json, {"path": path}, f"Created {path}")
    else:  # the path is all, for `$EDITOR "$(stilltrue new …)"`
        say(str(workspace.root / path))
        print_outcome(done.outcome, quiet=True)
