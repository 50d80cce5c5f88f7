"""`stilltrue uninstall`."""

import click

from stilltrue.cli.options import dry_run_option
from stilltrue.cli.setup.installation import carry_out_installation, scope_option
from stilltrue.runs import MCP, TIMER, forget
from stilltrue.setup.claude import HOOKS, places_of, plan_uninstall
from stilltrue.setup.installation import Installation
from stilltrue.setup.timer import refuse_foreign_job, this_scheduler


@click.group()
def uninstall() -> None:
    """Take out what `install` added. The vault is not touched."""


@uninstall.command()
@scope_option
@dry_run_option
def claude(scope: str, dry_run: bool) -> None:
    """Take the hooks, the MCP server and the skill out of Claude Code."""
    done, absent = "stilltrue is out of Claude Code.", f"Nothing is installed in the {scope} scope."
    carry_out_installation(plan_uninstall(places_of(scope)), dry_run, done, absent)
    if not dry_run:
        forget(*HOOKS, MCP)


@uninstall.command()
@dry_run_option
def timer(dry_run: bool) -> None:
    """Stop the nightly timer, and remove it."""
    scheduler = this_scheduler()
    refuse_foreign_job(scheduler)
    removal = scheduler.plan_uninstall()
    removal = removal if removal.changes else Installation(())
    carry_out_installation(removal, dry_run, "The timer is removed.", "No timer is installed.")
    if not dry_run:
        forget(TIMER)
