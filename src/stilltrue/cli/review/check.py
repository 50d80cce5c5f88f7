import sys

import click

from stilltrue.cli.options import github_option, json_option, with_workspace
from stilltrue.cli.output import print_json, progress
from stilltrue.cli.review.verdicts import print_annotations, print_findings, print_summary
from stilltrue.review.judging import judge_notes
from stilltrue.workspace import Workspace


@click.command()
@click.argument("notes", nargs=-1, metavar="[NOTE]...")
@click.option("--worktree", is_flag=True, help="Judge the working trees, not the default branches.")
@json_option
@github_option
@with_workspace
def check(workspace: Workspace, notes: tuple[str, ...], worktree: bool, as_json: bool, github: bool) -> None:
    """Show the verdict on every anchor, and write nothing.

    Exits with 1 if an anchor fails, a note has a problem or, with the setting `prose`, a firm doubt stands.
    """
    vault = workspace.vault
    chosen = vault.find_notes(notes) if notes else None
    report = judge_notes(vault, workspace.repos, chosen, worktree, progress=progress)
    if as_json:
        print_json(report.as_json(worktree))
    else:
        if github:
            print_annotations(report, vault.root)
        else:
            print_findings(report.notes)
        print_summary(report, worktree)
    if report.problems or any(judged.reason for judged in report.notes):
        sys.exit(1)
