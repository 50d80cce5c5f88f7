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
from stilltrue.migrate.overview import skipped_by_reason
from stilltrue.workspace import Workspace

_MOST_LINES = 100
_SAMPLE_LINES = 20


def shown_or_applied(command: Callable[..., Migration]) -> Callable[..., None]:
    """For a command that returns its plan. With --apply, it is called under the vault's lock."""

    @click.option("--apply", is_flag=True, help="Make the changes, as one commit.")
    @click.option("--all", "show_all", is_flag=True, help="List every change and skip of a long plan.")
    @json_option
    @with_workspace
    @functools.wraps(command)
    def run(
        workspace: Workspace,
        apply: bool,
        show_all: bool,
        as_json: bool,
        backend: str = "builtin",
        **given: Any,
    ) -> None:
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
            _print_plan(migration, apply, show_all)
        print_outcome(outcome, quiet=as_json)

    return run


def _print_plan(migration: Migration, applied: bool, show_all: bool) -> None:
    """The totals first. What follows is whole if it is short or asked for, and otherwise a sample."""
    if not applied or not migration:
        say(migration.totals(), "bold")
    cut = [_print_start(sentence.split("\n"), _print_lines, show_all) for sentence in migration.summary]
    if migration.skipped:
        _print_lines([f"{len(migration.skipped):,} skipped:", *skipped_by_reason(migration.skipped)])
    changes = migration.move_lines() if applied else list(migration.diff())
    skipped = [f"Skipped {item}" for item in migration.skipped]
    is_whole = show_all or len(changes) + len(skipped) <= _MOST_LINES
    if changes or (skipped and is_whole):
        say()
    cut.append(_print_start(changes, print_diff, is_whole))
    if skipped and is_whole:
        _print_lines(skipped)
    for warning in migration.warnings:
        cut.append(_print_start(warning.split("\n"), lambda lines: warn("\n".join(lines)), show_all))
    advice = ["Add --all to see everything."] if any(cut) or (skipped and not is_whole) else []
    advice += ["Nothing is written until you add --apply."] if migration and not applied else []
    if advice:
        say(" ".join(advice), "bold")


def _print_start(lines: list[str], show: Callable[[list[str]], None], whole: bool) -> bool:
    """True if some were left out."""
    is_cut = not whole and len(lines) > _SAMPLE_LINES + 1
    if lines:
        show(
            [*lines[:_SAMPLE_LINES], f"… and {len(lines) - _SAMPLE_LINES:,} more lines"] if is_cut else lines
        )
    return is_cut


def _print_lines(lines: list[str]) -> None:
    say("\n".join(lines))


def _document(migration: Migration) -> dict[str, Any]:
    return {
        "moves": [move._asdict() for move in migration.moves],
        "changes": [{"path": change.path, "diff": "\n".join(change.diff())} for change in migration.changes],
        "skipped": [item._asdict() for item in migration.skipped],
        "warnings": migration.warnings,
        **migration.details,
    }
