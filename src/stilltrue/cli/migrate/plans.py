"""What every `migrate` command shares: its flags, and printing or applying its plan."""

import functools
from collections.abc import Callable
from typing import Any

import click

from stilltrue.actions.migrate import apply_migration, preview_migration
from stilltrue.actions.writes import outcome_json
from stilltrue.cli.options import json_option, with_workspace
from stilltrue.cli.output import print_diff, print_json, say, warn
from stilltrue.cli.writes import print_outcome
from stilltrue.migrate.migration import Migration
from stilltrue.workspace import Workspace


def shown_or_applied(command: Callable[..., Migration]) -> Callable[..., None]:
    """For a command that returns its plan. With --apply, it is called under the vault's lock."""

    @click.option("--apply", is_flag=True, help="Make the changes, as one commit.")
    @json_option
    @with_workspace
    @functools.wraps(command)
    def run(workspace: Workspace, apply: bool, as_json: bool, backend: str = "builtin", **given: Any) -> None:
        if apply:
            migration, outcome = apply_migration(
                workspace, lambda: command(workspace, **given), backend, warn
            )
        else:
            migration = command(workspace, **given)
            outcome = preview_migration(workspace, migration)
        if as_json:
            print_json({"applied": apply, **_document(migration), **outcome_json(outcome)})
        else:
            _print_plan(migration, apply)
        print_outcome(outcome, quiet=as_json)

    return run


def _print_plan(migration: Migration, applied: bool) -> None:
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


def _document(migration: Migration) -> dict[str, Any]:
    return {
        "moves": [move._asdict() for move in migration.moves],
        "changes": [{"path": change.path, "diff": "\n".join(change.diff())} for change in migration.changes],
        "skipped": [item._asdict() for item in migration.skipped],
        "warnings": migration.warnings,
        **migration.details,
    }
