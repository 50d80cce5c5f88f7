"""`stilltrue migrate refs`."""

from typing import TYPE_CHECKING

import click

from stilltrue.cli.migrate.plans import migration_options, run_migration
from stilltrue.cli.output import progress

if TYPE_CHECKING:
    from stilltrue.migrate.migration import Migration
    from stilltrue.workspace import Workspace


@click.command()
@click.option(
    "--project", "projects", multiple=True, metavar="NAME", help="Only this project's notes. Repeatable."
)
@click.option(
    "--watch",
    type=click.Choice(["body", "signature", "exists", "none"], case_sensitive=False),
    default="body",
    show_default=True,
    help="How much of a change makes the new anchors fail.",
)
@click.option("--include-history", is_flag=True, help="Also logs, handovers and daily notes.")
@click.option("--include-anchored", is_flag=True, help="Also notes that have code_refs.")
@migration_options
def refs(
    workspace: "Workspace",
    projects: tuple[str, ...],
    watch: str,
    include_history: bool,
    include_anchored: bool,
    apply: bool,
    as_json: bool,
) -> None:
    """Turn references such as `queue.rs:10` into anchors.

    Each is read against the code of the day it was written, and pinned there, so the next reconcile flags
    what has changed since. What is ambiguous is skipped, and the prose stays as it is.
    """
    from stilltrue.migrate.refs.planning import plan_refs

    def planner() -> "Migration":
        return plan_refs(
            workspace.vault,
            workspace.repos,
            projects=projects,
            watch=watch,
            include_history=include_history,
            include_anchored=include_anchored,
            progress=progress,
        )

    run_migration(workspace, planner, apply, as_json)
