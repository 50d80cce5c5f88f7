"""The end of every command that writes: the plan as a diff, or what became of it."""

from collections.abc import Callable, Iterable
from typing import Any

from stilltrue.changes.outcome import Outcome
from stilltrue.changes.plan import Change, Plan
from stilltrue.changes.writer import writing
from stilltrue.cli.output import print_diff, say, warn
from stilltrue.wording import counted, listed
from stilltrue.workspace import Workspace


def carry_out(
    workspace: Workspace, planner: Callable[[], Plan], dry_run: bool, no_commit: bool, quiet: bool = False
) -> Outcome:
    """Plan under the vault's lock and apply, or with `dry_run` print the plan."""
    if dry_run:
        changes = planner().changes
        if not quiet:
            print_changes(changes)
        return Outcome()
    with writing(workspace.root) as writer:
        workspace.reread_vault()
        return writer.apply(planner(), commit=not no_commit)


def print_changes(changes: Iterable[Change]) -> None:
    print_diff(line for change in changes for line in change.diff())


def print_outcome(outcome: Outcome, quiet: bool = False) -> None:
    """With `quiet`, only the warnings, so that stdout stays JSON."""
    if not quiet and (outcome.written or outcome.commit):
        wrote = [f"Wrote {counted(len(outcome.written), 'file')}."] if outcome.written else []
        committed = [f"Committed {outcome.commit[:7]}."] if outcome.commit else []
        say(" ".join(wrote + committed), "dim")
    if outcome.left_out:
        warn("Written but not committed, as they hold uncommitted edits of yours:" + listed(outcome.left_out))
    if outcome.unsettled:
        warn("Edited just now, so left for the next run:" + listed(outcome.unsettled))
    for warning in outcome.warnings:
        warn(warning)


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    return {"written": outcome.written, "commit": outcome.commit}
