"""`stilltrue audit`."""

import sys

import click

from stilltrue.actions.audit import audit_vault
from stilltrue.actions.explain import explain_named
from stilltrue.cli.options import (
    github_option,
    json_option,
    refuse_beside_sarif,
    sarif_option,
    with_workspace_or_repo,
)
from stilltrue.cli.output import print_json, print_problems, progress, warn
from stilltrue.cli.pull_requests.alerts import audit_alerts
from stilltrue.cli.pull_requests.github import tell_github
from stilltrue.cli.pull_requests.sarif import print_sarif
from stilltrue.cli.review.doubts import print_doubts, print_touched, summary
from stilltrue.cli.review.explain import print_explanation
from stilltrue.cli.review.questions import print_questions
from stilltrue.wording import counted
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
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help="The most notes to give, each in full; 0 for all. Default: a sample as text, otherwise all.",
)
@json_option
@github_option
@sarif_option
def audit(
    workspace: Workspace,
    notes: tuple[str, ...],
    everything: bool,
    touched: bool,
    explain: bool,
    project: str | None,
    limit: int | None,
    as_json: bool,
    github: bool,
    sarif: bool,
) -> None:
    """List the sentences that were true when they were written, and that a later commit made false.

    It needs no set-up and no anchors, and writes nothing. Exits with 1 if it finds a firm doubt, and with 2
    if it can judge nothing.
    """
    if explain and not notes:
        raise click.UsageError("--explain needs a note. Name one, as in `stilltrue audit NOTE --explain`.")
    refuse_beside_sarif(sarif, json=as_json, github=github, explain=explain, touched=touched)
    report = audit_vault(
        workspace, notes, records=everything, touched=touched, project=project, progress=progress
    )
    explained = explain_named(workspace, notes, progress) if explain else []
    shown, omitted = report.first(limit or 0)
    unknown = [*report.unknown]
    unknown += (
        [f"{counted(omitted, 'more note')} left out. Raise --limit, or set it to 0."] if omitted else []
    )
    remarks = [*(f"{problem}." for problem in report.problems), *unknown]
    if as_json:
        of_all = {"omitted": omitted, "coverage": report.coverage.as_json()}
        print_json(
            shown.as_json()
            | of_all
            | ({"explained": [each.as_json() for each in explained]} if explain else {})
        )
    elif sarif:
        report.coverage.require_some()  # or an empty log would close every open alert
        print_sarif([*audit_alerts(shown)], workspace.vault, remarks)
    else:
        for each in explained:
            print_explanation(each)
        print_problems(report.problems)
        if github:
            tell_github([*audit_alerts(shown)], workspace.root, report.coverage, summary(report), remarks)
        else:
            print_doubts(shown, in_full=everything or bool(notes) or limit is not None)
            print_touched(shown)
            print_questions(workspace.vault, () if notes else report.questions)
        for line in unknown:
            warn(line)
    report.coverage.require_some()
    if last_line := f"{'' if as_json else summary(report)} {report.coverage.shortfall}".strip():
        click.echo(last_line, err=True)
    if report.has_firm_doubt:
        sys.exit(1)
