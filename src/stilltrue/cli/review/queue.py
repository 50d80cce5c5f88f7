"""`stilltrue queue`."""

from typing import TYPE_CHECKING

import click

from stilltrue.cli.options import backend_option, json_option, with_workspace

if TYPE_CHECKING:
    from stilltrue.workspace import Workspace

_STYLES = {"symbol_missing": "red", "renamed": "yellow", "code_changed": "yellow"}


@click.command()
@with_workspace
@click.option("--project", metavar="NAME", help="Only the notes of this project.")
@backend_option
@json_option
def queue(workspace: "Workspace", project: str | None, backend: str, as_json: bool) -> None:
    """List the notes that wait for review, the longest stale first."""
    from stilltrue.cli.output import print_json, print_problems, print_table, warn
    from stilltrue.obsidian.connection import connect
    from stilltrue.review.queue import review_queue
    from stilltrue.wording import counted

    vault = workspace.vault
    source = connect(workspace.root, backend)
    entries = review_queue(vault, source, project)
    # A note that cannot be read may be stale, so a short queue must not hide it.
    problems = [*vault.problems, *(note.problem for note in vault.managed_notes() if note.problem)]
    for warning in source.warnings:
        warn(warning)
    if as_json:
        print_json(
            {
                "backend": source.name,
                "notes": [entry._asdict() for entry in entries],
                "problems": [problem._asdict() for problem in problems],
            }
        )
        return
    print_problems(problems)
    if entries:
        rows = [(row.path, row.reason or "by hand", row.since or "", row.project or "") for row in entries]
        print_table(("Note", "Reason", "Since", "Project"), rows, _STYLES)
    scope = f" in project {project}" if project else ""
    advice = " `stilltrue review` walks through them." if entries else ""
    click.echo(f"{counted(len(entries), 'stale note')}{scope}, {source.name} backend.{advice}", err=True)
