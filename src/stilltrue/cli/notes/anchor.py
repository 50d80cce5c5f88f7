import click

from stilltrue.authoring.anchor import Anchored, plan_anchor
from stilltrue.changes.plan import Plan
from stilltrue.cli.options import dry_run_option, json_option, no_commit_option, with_workspace
from stilltrue.cli.outcomes import carry_out, outcome_json, print_outcome
from stilltrue.cli.output import print_json, say
from stilltrue.vault.anchors import WATCH_LEVELS, anchor_fields
from stilltrue.workspace import Workspace


@click.command()
@click.argument("note")
@click.argument("ref")
@click.option("--watch", type=click.Choice(WATCH_LEVELS), help="How much of a change matters. Default: body.")
@dry_run_option
@no_commit_option
@json_option
@with_workspace
def anchor(
    workspace: Workspace,
    note: str,
    ref: str,
    watch: str | None,
    dry_run: bool,
    no_commit: bool,
    as_json: bool,
) -> None:
    """Tie NOTE to the code that REF names, and pin it there.

    REF is repo:path::Symbol, path:LINE, a path, or a bare symbol. The repo may be left out.
    """
    anchored: list[Anchored] = []

    def planner() -> Plan:
        anchored.append(plan_anchor(workspace.vault.find_note(note), ref, workspace.repos, watch))
        return anchored[0].plan

    outcome = carry_out(workspace, planner, dry_run, no_commit, quiet=as_json)
    plan, added = anchored[0]
    change = plan.changes[0]
    if as_json:
        print_json({"path": change.path, "anchor": anchor_fields(added)} | outcome_json(outcome))
    elif change.old == change.new:
        say(f"{change.path} is anchored to {added} already.")
    elif not dry_run:
        waiting = " Its unmerged code becomes the pin when it arrives." if added.pending else ""
        say(f"Anchored {change.path} to {added}.{waiting}", "green")
    print_outcome(outcome, quiet=as_json)
