"""`stilltrue check`."""

import sys

import click

from stilltrue.cli.options import github_option, json_option, with_workspace
from stilltrue.cli.output import print_coverage, print_json, print_problems, print_table, progress, say
from stilltrue.cli.review.verdicts import print_annotations, print_findings, print_summary
from stilltrue.review.judging import judge_notes
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.workspace import Workspace


@click.command()
@click.argument("notes", nargs=-1, metavar="[NOTE]...")
@click.option("--worktree", is_flag=True, help="Judge the working trees, not the default branches.")
@click.option("--unwatched", is_flag=True, help="Only list the anchors that watch no code.")
@json_option
@github_option
@with_workspace
def check(
    workspace: Workspace, notes: tuple[str, ...], worktree: bool, unwatched: bool, as_json: bool, github: bool
) -> None:
    """Show what `reconcile` would mark, and write nothing.

    That is each note with a false sentence, which `audit` shows in full, and each anchor whose code has
    changed. Exits with 1 if it finds either, or a malformed note, and with 2 if it can judge nothing.
    """
    vault = workspace.vault
    chosen = vault.find_notes(notes) if notes else None
    if unwatched:
        _list_unwatched(chosen or vault.managed_notes(), as_json)
        return
    report = judge_notes(vault, workspace.repos, chosen, worktree, progress=progress)
    if as_json:
        print_json(report.as_json(worktree))
    else:
        if github:
            print_annotations(report, vault.root)
        else:
            print_findings(report.notes)
        print_summary(report, worktree)
    print_coverage(report.coverage, as_json)
    if report.problems or any(judged.reason for judged in report.notes):
        sys.exit(1)


def _list_unwatched(notes: list[Note], as_json: bool) -> None:
    """List the anchors with `watch: none`, and those whose code was accepted as missing."""
    problems = [note.problem for note in notes if note.problem]
    found = [
        (note.path, note.line(*anchor.key_path), anchor)
        for note in notes
        for anchor in (() if note.status in RETIRED_STATUSES else read_anchors(note))
        if not anchor.is_watching
    ]
    if as_json:
        rows = [
            {"note": path, "line": line, "repo": anchor.repo, "path": anchor.path, "symbol": anchor.symbol}
            for path, line, anchor in found
        ]
        print_json({"problems": [problem._asdict() for problem in problems], "unwatched": rows})
        return
    print_problems(problems)
    if found:
        print_table(("Note", "Anchor"), [(f"{path}:{line}", str(anchor)) for path, line, anchor in found])
    else:
        say("Every anchor is watched.", "green")
