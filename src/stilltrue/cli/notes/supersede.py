"""`stilltrue supersede`."""

import click

from stilltrue.actions.authoring import supersede_note
from stilltrue.actions.writes import Mode
from stilltrue.cli.writes import print_done, writing_options
from stilltrue.workspace import Workspace


@click.command()
@click.argument("old")
@click.argument("new")
@writing_options
def supersede(workspace: Workspace, old: str, new: str, mode: Mode, as_json: bool) -> None:
    """Mark the note OLD as superseded by the note NEW, and link them both ways, in one commit."""
    done = supersede_note(workspace, old, new, mode)
    paths, when = done.subject, "now" if done.outcome.written else "already"
    print_done(done, mode, as_json, paths, f"{paths['old']} is {when} superseded by {paths['new']}.")
