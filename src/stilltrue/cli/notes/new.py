"""`stilltrue new`."""

from pathlib import Path

import click

from stilltrue.authoring.new import plan_new, projectless_warnings
from stilltrue.changes.plan import Plan
from stilltrue.cli.options import dry_run_option, json_option, no_commit_option, with_workspace
from stilltrue.cli.outcomes import carry_out, outcome_json, print_outcome
from stilltrue.cli.output import is_terminal, print_json, say, warn
from stilltrue.vault.note import TYPES
from stilltrue.workspace import Workspace


@click.command()
@click.argument("title")
@click.option(
    "--type",
    "note_type",
    type=click.Choice(TYPES, case_sensitive=False),
    default="decision",
    show_default=True,
    help="Which template to use.",
)
@click.option(
    "--project", metavar="NAME", help="Sets the tag and the folder. Default: the one that you are in."
)
@click.option("--folder", metavar="DIR", help="From the vault's root. Default: beside the project's notes.")
@click.option("--force", is_flag=True, help="Go on even if the vault has similar notes.")
@dry_run_option
@no_commit_option
@json_option
@with_workspace
def new(
    workspace: Workspace,
    title: str,
    note_type: str,
    project: str | None,
    folder: str | None,
    force: bool,
    dry_run: bool,
    no_commit: bool,
    as_json: bool,
) -> None:
    """Start a note from a template. If the vault has notes with similar titles, list them and stop."""
    plans: list[Plan] = []

    def planner() -> Plan:
        plans.append(
            plan_new(workspace.vault, title, note_type, project, folder, force=force, here=Path.cwd())
        )
        return plans[0]

    outcome = carry_out(workspace, planner, dry_run, no_commit, quiet=as_json)
    path = plans[0].changes[0].path
    if as_json:
        print_json({"path": path, **outcome_json(outcome)})
    elif not dry_run:
        # Piped, the path is all, for `$EDITOR "$(stilltrue new …)"`.
        say(f"Created {path}" if is_terminal() else str(workspace.root / path), "green")
    print_outcome(outcome, quiet=as_json or not is_terminal())
    for warning in projectless_warnings(plans[0].changes[0]):
        warn(warning)
