"""`stilltrue install`."""

import shlex
import shutil
from datetime import datetime
from pathlib import Path

import click

from stilltrue.cli.options import dry_run_option, repos_option, vault_option
from stilltrue.cli.output import warn
from stilltrue.cli.setup.installation import carry_out_installation, scope_option
from stilltrue.errors import StilltrueError
from stilltrue.git.process import Git
from stilltrue.setup.claude import places_of, plan_install
from stilltrue.setup.installation import launcher
from stilltrue.setup.timer import nightly_job, refuse_foreign_job, this_scheduler
from stilltrue.workspace import open_workspace


@click.group()
def install() -> None:
    """Set up Claude Code or the nightly timer."""


@install.command(short_help="Add the hooks, the MCP server and a skill to Claude Code.")
@scope_option
@dry_run_option
@vault_option
@repos_option
def claude(scope: str, dry_run: bool, vault: Path | None, repos: tuple[Path, ...]) -> None:
    """Add the hooks, the MCP server and a skill to Claude Code. All else in its settings stays."""
    installation = plan_install(places_of(scope), _place_flags(vault, repos))
    done = "Claude Code has the hooks, the MCP server and the skill from its next session on."
    carry_out_installation(installation, dry_run, done, "Claude Code is set up already.")


@install.command(short_help="Run `reconcile` every night.")
@click.option("--sync", is_flag=True, help="Run `reconcile --sync`: fetch, work in a private clone, push.")
@click.option(
    "--at",
    type=click.DateTime(["%H:%M"]),
    default="03:15",
    metavar="HH:MM",
    help="Local time. Default: 03:15.",
)
@dry_run_option
@vault_option
@repos_option
def timer(sync: bool, at: datetime, dry_run: bool, vault: Path | None, repos: tuple[Path, ...]) -> None:
    """Run `reconcile` every night, from a systemd user timer or a launchd agent."""
    flags = _place_flags(vault, repos)
    scheduler, job = this_scheduler(), nightly_job(flags, sync, at.time())
    refuse_foreign_job(scheduler)
    if sync and not Git(Path(flags[1])).ask("remote"):
        raise StilltrueError(f"The vault {flags[1]} has no git remote to sync with. Add one, or drop --sync.")
    if not dry_run and not shutil.which(scheduler.program):
        line = shlex.join(job.words).replace("%", r"\%")
        raise StilltrueError(
            f"This machine has no {scheduler.program}. Add this with `crontab -e` instead:\n"
            f"{at.minute} {at.hour} * * * {line}"
        )
    done = f"The timer runs every day at {at:%H:%M}. {scheduler.advice}"
    carry_out_installation(scheduler.plan_install(job), dry_run, done, "The timer is set up already.")


def _place_flags(vault: Path | None, repos: tuple[Path, ...]) -> list[str]:
    """The vault is always named, so that a code repo with a vault of its own cannot take its place."""
    if "archive-v0" in Path(launcher()[0]).parts:
        warn("This stilltrue lies in uv's cache, which gets cleaned. Use `uv tool install` instead.")
    with open_workspace(vault, repos) as workspace:
        if not workspace.repo_folders:
            warn("No folder of code repos is set. Pass --repos DIR, here or to `stilltrue init`.")
        given = workspace.repo_folders if repos else ()
        return [
            "--vault",
            str(workspace.root),
            *(word for folder in given for word in ("--repos", str(folder))),
        ]
