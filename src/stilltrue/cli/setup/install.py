"""`stilltrue install` and `stilltrue uninstall`."""

import shlex
import shutil
from datetime import datetime
from pathlib import Path

import click

from stilltrue.cli.options import dry_run_option, repos_option, vault_option
from stilltrue.cli.output import print_diff, say, warn
from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from stilltrue.git.process import Git
from stilltrue.runs import MCP, TIMER, forget
from stilltrue.setup import merge
from stilltrue.setup.claude import HOOKS, places_of, plan_install, plan_uninstall
from stilltrue.setup.installation import Installation, apply_installation, launcher
from stilltrue.setup.timer import nightly_job, refuse_foreign_job, this_scheduler
from stilltrue.workspace import open_workspace

_scope_option = click.option(
    "--scope",
    type=click.Choice(["user", "local"]),
    default="user",
    show_default=True,
    help="In every project, or only in the repo around the current folder.",
)


@click.group()
def install() -> None:
    """Set up Claude Code, the nightly timer or the merge driver."""


@install.command(short_help="Add the hooks, the MCP server and a skill to Claude Code.")
@_scope_option
@dry_run_option
@vault_option
@repos_option
def claude(scope: str, dry_run: bool, vault: Path | None, repos: tuple[Path, ...]) -> None:
    """Add the hooks, the MCP server and a skill to Claude Code, and let it open the vault's folder.

    All else in its settings stays.
    """
    installation = plan_install(places_of(scope), _place_flags(vault, repos))
    done = "Claude Code has the hooks, the MCP server, the skill and the vault from its next session on."
    _carry_out(installation, dry_run, done, "Claude Code is set up already.")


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
    """Run `reconcile` every night, from a systemd user timer or a launchd agent.

    If this machine's settings name a reader, `read` runs after it.
    """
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
    _carry_out(scheduler.plan_install(job), dry_run, done, "The timer is set up already.")


@install.command("merge", short_help="Keep stilltrue's lines out of this clone's merge conflicts.")
@dry_run_option
@vault_option
@repos_option
def add_merge(dry_run: bool, vault: Path | None, repos: tuple[Path, ...]) -> None:
    """Have git merge this clone's notes with stilltrue's own lines set aside. Run it on each machine."""
    done = "In this clone, git now merges notes with stilltrue's own lines set aside."
    _carry_out(merge.plan_install(_checkout_of(vault)), dry_run, done, "The merge driver is set up already.")


@click.group()
def uninstall() -> None:
    """Take out what `install` added. The vault is not touched."""


@uninstall.command("claude")
@_scope_option
@dry_run_option
def remove_claude(scope: str, dry_run: bool) -> None:
    """Take the hooks, the MCP server, the skill and the access to the vault out of Claude Code."""
    done, absent = "stilltrue is out of Claude Code.", f"Nothing is installed in the {scope} scope."
    places = dict.fromkeys([places_of(scope), places_of(scope, in_worktree=True)])
    for each in [each for each in places if plan_uninstall(each).changes] or [places_of(scope)]:
        _carry_out(plan_uninstall(each), dry_run, done, absent)
    if not dry_run:
        forget(*HOOKS, MCP)


@uninstall.command("timer")
@dry_run_option
def remove_timer(dry_run: bool) -> None:
    """Stop the nightly timer, and remove it."""
    scheduler = this_scheduler()
    refuse_foreign_job(scheduler)
    removal = scheduler.plan_uninstall()
    removal = removal if removal.changes else Installation(())
    _carry_out(removal, dry_run, "The timer is removed.", "No timer is installed.")
    if not dry_run:
        forget(TIMER)


@uninstall.command("merge")
@dry_run_option
@vault_option
@repos_option
def remove_merge(dry_run: bool, vault: Path | None, repos: tuple[Path, ...]) -> None:
    """Leave the merging of this clone's notes to git again."""
    removal = merge.plan_uninstall(_checkout_of(vault))
    _carry_out(removal, dry_run, "The merge driver is removed.", "This clone has no merge driver.")


def _checkout_of(vault: Path | None) -> Checkout:
    with open_workspace(vault) as workspace:
        if checkout := workspace.standpoint.checkout:
            return checkout
        raise StilltrueError(
            f"{workspace.root} is in no git repository, so it has no merges. Run `git init`."
        )


def _carry_out(installation: Installation, dry_run: bool, done: str, unchanged: str) -> None:
    if dry_run:
        for edit in installation.changes:
            print_diff(edit.diff())
        for command in (*installation.before, *installation.after):
            say(f"Would run: {command}")
        say("Dry run: nothing was changed." if installation.changes else unchanged, "dim")
    else:
        apply_installation(installation)
        for edit in installation.changes:
            say(f"{edit.verb} {edit.path}", "dim")
        say(done if installation.changes else unchanged, "green")
    for warning in installation.warnings:
        warn(warning)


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
