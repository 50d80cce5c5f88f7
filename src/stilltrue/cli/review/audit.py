"""`stilltrue audit`."""

import sys

import click

from stilltrue.actions.audit import audit_vault
from stilltrue.actions.explain import explain_named
from stilltrue.cli.options import github_option, json_option, with_workspace_or_repo
from stilltrue.cli.output import print_json, print_problems, progress, warn
from stilltrue.cli.review.doubts import annotate_doubts, print_doubts, print_touched, summary
from stilltrue.cli.review.explain import print_explanation
from stilltrue.cli.review.questions import print_questions
from stilltrue.workspace import Workspace


@click.command()
@click.argument("notes", nargs=-1, metavar="[NOTE]...")
@with_workspace_or_repo
@click.option(
    "--all", "everything", is_flag=True, help="Show every doubt, and read plans, reports and logs too."
)
@click.option(
    "--touched", is_flag=True, help="Also list sentences whose code changed, with no proof against them."
)
@click.option("--explain", is_flag=True, help="Tell why each sentence of the notes was doubted or let pass.")
@click.option("--project", metavar="NAME", help="Only the notes of this project or folder.")
@json_option
@github_option
def audit(
    workspace: Workspace,
    notes: tuple[str, ...],
    everything: bool,
    touched: bool,
    explain: bool,
    project: str | None,
    as_json: bool,
    github: bool,
) -> None:
    """List the sentences that were true when they were written, and that a later commit made false.

    It needs no set-up and no anchors, and writes nothing. Exits with 1 if it finds a firm doubt, and with 2
    if it can judge nothing.
    """
    if explain and not notes:
        raise click.UsageError("--explain needs a note. Name one, as in `stilltrue audit NOTE --explain`.")
    report = audit_vault(
        workspace, notes, records=everything, touched=touched, project=project, progress=progress
    )
    explained = explain_named(workspace, notes, progress) if explain else []
    if as_json:
        print_json(
            report.as_json() | ({"explained": [each.as_json() for each in explained]} if explain else {})
        )
    else:
        for each in explained:
            print_explanation(each)
        print_problems(report.problems)
        if github:
            annotate_doubts(report, workspace.root)
        else:
            print_doubts(report, in_full=everything or bool(notes))
            print_touched(report)
            print_questions(workspace.vault, () if notes else report.questions)
        for line in report.unknown:
            warn(line)
    report.coverage.require_some()
    if last_line := f"{'' if as_json else summary(report)} {report.coverage.shortfall}".strip():
        click.echo(last_line, err=True)
    if report.has_firm_doubt:
        sys.exit(1)
