"""`stilltrue supersede`."""

import click

from stilltrue.authoring.supersede import plan_supersede
from stilltrue.changes.plan import Plan
from stilltrue.cli.options import dry_run_option, json_option, no_commit_option, with_workspace
from stilltrue.cli.outcomes import carry_out, outcome_json, print_outcome
from stilltrue.cli.output import print_json, say
from stilltrue.workspace import Workspace


@click.command()
@click.argument("old")
@click.argument("new")
@dry_run_option
@no_commit_option
@json_option
@with_workspace
def supersede(
    workspace: Workspace, old: str, new: str, dry_run: bool, no_commit: bool, as_json: bool
) -> None:
    """Mark the note OLD as superseded by the note NEW, and link them both ways, in one commit."""
    old_path, new_path = (workspace.vault.find_note(name).path for name in (old, new))

    def planner() -> Plan:
        vault = workspace.vault
        return plan_supersede(vault, vault.note(old_path), vault.note(new_path))

    outcome = carry_out(workspace, planner, dry_run, no_commit, quiet=as_json)
    if as_json:
        print_json({"old": old_path, "new": new_path, **outcome_json(outcome)})
    elif not dry_run:
        say(f"{old_path} is {'now' if outcome.written else 'already'} superseded by {new_path}.", "green")
    print_outcome(outcome, quiet=as_json)
