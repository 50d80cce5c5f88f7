"""`stilltrue queue`."""

import click

from stilltrue.actions.queue import CauseGroup, group_by_commit, list_queue
from stilltrue.cli.options import as_of_option, backend_option, json_option, with_workspace
from stilltrue.cli.output import print_json, print_problems, print_table, progress, say, warn
from stilltrue.wording import counted, printable
from stilltrue.workspace import Workspace

_STYLES = {"symbol_missing": "red", "renamed": "yellow", "code_changed": "yellow", "contradicted": "red"}


@click.command()
@with_workspace
@click.option("--project", metavar="NAME", help="Only the notes of this project.")
@click.option(
    "--by", type=click.Choice(["commit"]), help="Group them under the commits that made them stale."
)
@backend_option
@as_of_option
@json_option
def queue(workspace: Workspace, project: str | None, by: str | None, backend: str, as_json: bool) -> None:
    """List the notes that wait for review.

    Living notes come before records, a contradicted sentence before mere change. Then come the notes
    that most others link to, and the longest stale.
    """
    entries, problems, source = found = list_queue(workspace, project, backend)
    for warning in source.warnings:
        warn(warning)
    groups = group_by_commit(workspace, entries, progress) if by else []
    if as_json:
        print_json(found.as_json() | ({"commits": [group.as_json() for group in groups]} if by else {}))
        return
    print_problems(problems)
    for group in groups:
        _print_group(group)
    if entries and not by:
        headings = ("Note", "Reason", "Since", "Project", *["In doubt"] * any(row.quote for row in entries))
        rows = [
            (r.path, r.reason or "by hand", r.since or "", r.project or "", r.quote or "") for r in entries
        ]
        print_table(headings, [row[: len(headings)] for row in rows], _STYLES)
    scope = f" in project {project}" if project else ""
    advice = " `stilltrue review` walks through them." if entries and not workspace.standpoint.past else ""
    advice += " `stilltrue accept --commit HASH` accepts what one commit did." if advice and by else ""
    summary = f"{counted(len(entries), 'stale note')}{scope}, {source.name} backend.{advice}"
    click.echo(printable(summary), err=True)


def _print_group(group: CauseGroup) -> None:
    say(f"{group.cause or 'No known commit'}: {counted(len(group.entries), 'note')}", "bold yellow")
    for entry in group.entries:
        say(f"  {entry.path}{' (record)' * entry.record}")
    say()
