"""`stilltrue init`."""

import shlex

import click

from stilltrue.actions.authoring import init_vault
from stilltrue.actions.questions import open_questions
from stilltrue.actions.review import commit_written
from stilltrue.actions.writes import Mode, outcome_json
from stilltrue.authoring.templates import template_folder
from stilltrue.cli.output import print_json, progress, say, warn
from stilltrue.cli.review.questions import ask_about_folders
from stilltrue.cli.writes import print_changes, print_outcome, writing_options
from stilltrue.config import CONFIG_FILE, machine_config_path
from stilltrue.errors import StilltrueError
from stilltrue.obsidian.bases import find_queue_base
from stilltrue.obsidian.git_plugin import SYNCED_REVERIFY_DAYS, has_obsidian_git
from stilltrue.setup import merge
from stilltrue.setup.installation import apply_installation
from stilltrue.setup.machine import Remembering, plan_remembering, replace_settings
from stilltrue.vault.vault import QUEUE_BASE
from stilltrue.workspace import Workspace


@click.command()
@writing_options
def init(workspace: Workspace, mode: Mode, as_json: bool) -> None:
    """Add the review queue, three more bases, note templates and a settings file to a vault.

    No file is overwritten. This machine remembers the vault and --repos, so that
    other commands need neither flag. This clone gets the merge driver, as with `install merge`.
    On a terminal it then asks which folders with notes in doubt should describe today's code.
    """
    remembering = plan_remembering(workspace.root, workspace.repo_folders)
    # First, as a commit that fails leaves the rest to the next run, which must find the vault.
    if remembering.text is not None and mode != "dry run":
        replace_settings(machine_config_path(), remembering.text)
    plan, outcome, _ = init_vault(workspace, mode)
    is_driver_new = _install_merge_driver(workspace, mode, outcome.warnings)
    if as_json:
        print_json(outcome_json(outcome))
        print_outcome(outcome, quiet=True)
        return
    if mode == "dry run":
        print_changes(plan.changes)
        if is_driver_new:
            say("Would install the merge driver in this clone.")
        _print_remembered(workspace, remembering, "Would remember")
        return
    for path in outcome.written:
        say(f"Added {path}", "green")
    if is_driver_new:
        say(
            "Installed the merge driver in this clone, which keeps stilltrue's lines out of conflicts.",
            "green",
        )
    elif not outcome.written:
        say(f"{workspace.root} is already set up.")
    print_outcome(outcome)
    if CONFIG_FILE in outcome.written and has_obsidian_git(workspace.vault):
        say(
            f"Found obsidian-git, so reverify_days is {SYNCED_REVERIFY_DAYS}: "
            "a `verified` date that changed daily would invite merge conflicts."
        )
    _print_remembered(workspace, remembering, "Remembered")
    workspace.reread_vault()
    if ask_about_folders(workspace, open_questions(workspace, progress=progress)) and mode == "commit":
        print_outcome(commit_written(workspace, "stilltrue: say which folders describe today's code"))
    _print_next_steps(workspace, remembering)


def _install_merge_driver(workspace: Workspace, mode: Mode, warnings: list[str]) -> bool:
    """Return whether the clone lacked it. The vault works without one, so a failure is only a warning."""
    checkout = workspace.standpoint.checkout
    if checkout is None:
        return False
    try:
        was_installed = merge.installed_program(checkout)
        installation = merge.plan_install(checkout)
        if mode != "dry run":
            apply_installation(installation)
    except StilltrueError as error:
        warnings.append(f"The merge driver is not installed. {error}")
        return False
    return not was_installed


def _print_remembered(workspace: Workspace, remembering: Remembering, verb: str) -> None:
    settings = machine_config_path()
    facts = [f"the default vault, {workspace.root}"] if remembering.becomes_default else []
    facts += [f"the repos in {folder}" for folder in remembering.added_repos]
    if facts:
        say(f"{verb} in {settings}:" + "".join(f"\n  {fact}" for fact in facts))
    if remembering.other_default:
        warn(
            f"This machine's default vault stays {remembering.other_default}. "
            f"To change that, edit `vault` in {settings}."
        )


def _print_next_steps(workspace: Workspace, remembering: Remembering) -> None:
    vault = workspace.vault
    is_in_its_repo = vault.checkout and vault.checkout.prefix
    steps = (
        []
        if workspace.repo_folders or is_in_its_repo
        else [("init --repos DIR", "say where your code repos are")]
    )
    steps += [
        ("reconcile", "mark the notes that the code contradicts"),
        ("review", "go through them"),
        ("anchor NOTE", "watch the code behind a note for any change"),
    ]
    steps.append(("doctor", "check the set-up"))
    flag = f", with --vault {shlex.quote(str(vault.root))}" if remembering.other_default else ""
    say(f"\nNext{flag}:", "bold")
    for command, purpose in steps:
        say(f"  stilltrue {command:20}{purpose}")
    say(f"\nIn Obsidian, the review queue is `{find_queue_base(vault) or QUEUE_BASE}`.")
    if not vault.template_folders:
        say(f"To use the templates there, set Settings > Templates > folder to `{template_folder(vault)}`.")
