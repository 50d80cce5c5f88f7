import click

from stilltrue.actions.code_branch import feature_branch
from stilltrue.actions.reconcile import Reconciled, event_of, reconcile_vault
from stilltrue.actions.writes import Mode, outcome_json
from stilltrue.cli.options import (
    backend_option,
)
from stilltrue.cli.output import print_coverage, print_json, progress, say
from stilltrue.cli.review.verdicts import print_findings, print_summary
from stilltrue.cli.writes import print_changes, print_outcome, writing_options
from stilltrue.vault.vault import HYGIENE_NOTE
from stilltrue.wording import counted, some
from stilltrue.workspace import Workspace

_MOST_ROWS = 40


@click.command()
@click.option(
    "--settle",
    type=click.FloatRange(min=0),
    default=0,
    metavar="SECONDS",
    help="Leave notes edited this recently for the next run.",
)
@click.option(
    "--sync", is_flag=True, help="For a server: fetch, run in a private clone of the vault, and push."
)
@click.option("--unattended", is_flag=True, hidden=True)
@backend_option
@writing_options
def reconcile(
    workspace: Workspace, mode: Mode, settle: float, sync: bool, unattended: bool, backend: str, as_json: bool
) -> None:
    """Mark the notes whose code has changed or contradicts them, and commit."""
    if sync and (mode == "no commit" or backend == "obsidian"):
        raise click.UsageError(
            "--sync commits in a private clone, so it goes with neither --no-commit nor the app."
        )
    # The timer's commit would end up in that branch's pull request, and a changed file would stop a switch.
    if unattended and mode != "dry run" and (branch := feature_branch(workspace)):
        print_json({"feature_branch": branch})
        return
    if sync:
        from stilltrue.actions.sync import sync_vault

        run = sync_vault(workspace, mode, progress)
    else:
        run = reconcile_vault(workspace, mode, settle, backend=backend, progress=progress)
    if as_json:
        print_json(run.report.as_json() | outcome_json(run.outcome) | {"backend": run.backend})
        print_outcome(run.outcome, quiet=True)
    else:
        _print_text(run, mode, sync)
    coverage = run.report.coverage
    if sync:  # its private clone never has them
        coverage = coverage._replace(submodule_remedy="Run without --sync in a clone that has them")
    print_coverage(coverage, as_json)


def _print_text(run: Reconciled, mode: Mode, sync: bool) -> None:
    if mode == "dry run":
        print_changes(run.changes)
    print_run(run)
    if sync and run.outcome.commit:
        say("Pushed.", "dim")
    if mode == "dry run":
        say(f"Dry run: {counted(len(run.changes), 'file')} would be written.", "dim")


def print_run(run: Reconciled) -> None:
    """What this run changed. Notes that were stale already are only counted."""
    paths = {change.path for change in run.changes}
    changed = [judged for judged in run.report.notes if judged.note.path in paths]
    print_findings(changed, _MOST_ROWS)
    print_summary(run.report)
    made = {path: each.made for path, each in run.fixed.items() if each.made and path in paths}
    if made:
        say(f"Made {counted(sum(made.values()), 'correction')} in {counted(len(made), 'note')}.", "green")
    events = [event_of(judged) for judged in changed]
    for event, meaning in (("accepted", "accepted as still true"), ("cleared", "no longer stale")):
        if event in events:
            say(f"{counted(events.count(event), 'note')} {meaning}.", "green")
    if stale := sum(judged.status == "stale" for judged in run.report.notes):
        new = f" ({events.count('stale'):,} new)" if "stale" in events else ""
        say(
            f"{counted(stale, 'stale note')}{new} to review: in Obsidian, or with `stilltrue review`.",
            "yellow",
        )
    if unmarked := [each.note.path for each in run.report.notes if each.reason and not each.takes_marks]:
        say(f"No mark is written into {some(unmarked)}. `stilltrue audit` shows the doubts.", "yellow")
    updated = f"; {HYGIENE_NOTE} has the findings" if HYGIENE_NOTE in paths else ""
    say(f"Links checked with the {run.backend} backend{updated}.", "dim")
    print_outcome(run.outcome)
