"""What every `migrate` command shares: its flags, and printing or applying its plan."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from stilltrue.cli.options import json_option, with_workspace
from stilltrue.cli.output import print_diff, print_json, say, warn

if TYPE_CHECKING:
    from stilltrue.changes.outcome import Outcome
    from stilltrue.migrate.migration import Migration
    from stilltrue.workspace import Workspace


def migration_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the shared flags. The command gets the workspace first, and `apply` and `as_json` by name."""
    apply_option = click.option("--apply", is_flag=True, help="Make the changes, as one commit.")
    return apply_option(json_option(with_workspace(command)))


def run_migration(
    workspace: "Workspace",
    planner: Callable[[], "Migration"],
    apply: bool,
    as_json: bool,
    backend: str = "builtin",
) -> None:
    """Print the plan, or with `apply` make it. `planner` must read `workspace.vault` when it is called."""
    from stilltrue.actions.migrate import apply_migration
    from stilltrue.changes.outcome import Outcome
    from stilltrue.changes.writer import migration_obstacle, writing
    from stilltrue.cli.outcomes import print_outcome

    outcome, obstacle = Outcome(), None
    if apply:
        with writing(workspace.root) as writer:
            while writer.outcome.warnings:
                warn(writer.outcome.warnings.pop(0))
            workspace.reread_vault()
            migration = planner()
            outcome = apply_migration(writer, workspace.vault, migration, backend)
    else:
        migration = planner()
        obstacle = migration_obstacle(workspace.root, migration.plan)
    if as_json:
        print_json(_document(migration, outcome, apply))
    else:
        _print_plan(migration, apply)
    print_outcome(outcome, quiet=as_json)
    if obstacle:
        warn(obstacle)


def _print_plan(migration: "Migration", applied: bool) -> None:
    print_diff(migration.move_lines() if applied else migration.diff())
    if migration.skipped:
        say("\n".join(f"Skipped {item}" for item in migration.skipped))
    for warning in migration.warnings:
        warn(warning)
    for sentence in migration.summary:
        say(sentence)
    if not migration:
        say(migration.totals())
    elif not applied:
        say(f"{migration.totals()} Nothing is written until you add --apply.", "bold")


def _document(migration: "Migration", outcome: "Outcome", applied: bool) -> dict[str, Any]:
    return {
        "applied": applied,
        "moves": [move._asdict() for move in migration.moves],
        "changes": [{"path": change.path, "diff": "\n".join(change.diff())} for change in migration.changes],
        "skipped": [item._asdict() for item in migration.skipped],
        "warnings": migration.warnings,
        **migration.details,
        "written": outcome.written,
        "commit": outcome.commit,
    }
