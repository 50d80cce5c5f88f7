"""What every command that writes shares: its flags, and printing its plan or what became of it."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from stilltrue.actions.writes import Done, Mode, outcome_json
from stilltrue.changes.outcome import Outcome
from stilltrue.changes.plan import Change
from stilltrue.cli.options import dry_run_option, json_option, no_commit_option, with_workspace
from stilltrue.cli.output import print_diff, print_json, say, warn
from stilltrue.wording import counted, listed
from stilltrue.workspace import Workspace


def writing_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the shared flags. The command gets the workspace first, and `mode` and `as_json` by name."""

    @dry_run_option
    @no_commit_option
    @json_option
    @with_workspace
    @functools.wraps(command)
    def run(workspace: Workspace, dry_run: bool, no_commit: bool, **arguments: Any) -> None:
        command(workspace, mode="dry run" if dry_run else "no commit" if no_commit else "commit", **arguments)

    return run


def print_done(done: Done[Any], mode: Mode, as_json: bool, facts: Mapping[str, Any], sentence: str) -> None:
    """`facts` tell a program what `sentence` tells a person."""
    if as_json:
        print_json({**facts, **outcome_json(done.outcome)})
    elif mode == "dry run":
        print_changes(done.plan.changes)
    else:
        say(sentence, "green")
    print_outcome(done.outcome, quiet=as_json)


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
