"""`stilltrue queue`."""

import click

from stilltrue.actions.queue import list_queue
from stilltrue.cli.options import as_of_option, backend_option, json_option, with_workspace
from stilltrue.cli.output import print_json, print_problems, print_table, warn
from stilltrue.wording import counted, printable
from stilltrue.workspace import Workspace

_STYLES = {"symbol_missing": "red", "renamed": "yellow", "code_changed": "yellow"}


@click.command()
@with_workspace
@click.option("--project", metavar="NAME", help="Only the notes of this project.")
@backend_option
@as_of_option
@json_option
def queue(workspace: Workspace, project: str | None, backend: str, as_json: bool) -> None:
    """List the notes that wait for review, the longest stale first."""
    entries, problems, source = found = list_queue(workspace, project, backend)
    for warning in source.warnings:
        warn(warning)
    if as_json:
        print_json(found.as_json())
        return
    print_problems(problems)
    if entries:
        rows = [(row.path, row.reason or "by hand", row.since or "", row.project or "") for row in entries]
        print_table(("Note", "Reason", "Since", "Project"), rows, _STYLES)
    scope = f" in project {project}" if project else ""
    advice = " `stilltrue review` walks through them." if entries and not workspace.standpoint.past else ""
    summary = f"{counted(len(entries), 'stale note')}{scope}, {source.name} backend.{advice}"
    click.echo(printable(summary), err=True)
