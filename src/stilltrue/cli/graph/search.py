import click

from stilltrue.cli.graph.answers import STATUS_STYLES, limit_option, print_omitted, status_of
from stilltrue.cli.options import as_of_option, json_option, with_workspace
from stilltrue.cli.output import print_json, print_table, warn
from stilltrue.index.notes import open_index
from stilltrue.search import query as query
from stilltrue.workspace import Workspace


@click.command()
@click.argument("text", nargs=-1)
@click.option("--project", metavar="NAME", help="Only notes of this project.")
@click.option("--type", "note_type", metavar="TYPE", help="Only notes of this type, such as decision.")
@click.option("--status", metavar="STATUS", help="Only notes with this status, such as stale.")
@limit_option("notes", query.SEARCH_LIMIT)
@as_of_option
@json_option
@with_workspace
def search(
    workspace: Workspace,
    text: tuple[str, ...],
    project: str | None,
    note_type: str | None,
    status: str | None,
    limit: int,
    as_json: bool,
) -> None:
    """Find notes by their titles, text, tags and anchors.

    Words in double quotes must stand together. With no TEXT, list the notes that pass the filters.
    """
    found = query.search(open_index(workspace.vault), " ".join(text), project, note_type, status, limit)
    if as_json:
        print_json(found.as_json())
    elif not found.hits:
        warn("\n".join(found.warnings) or "No note matches.")
    else:
        if found.matched == "any":
            warn("No note has all of these words. These have some.")
        rows = [(hit.note.path, status_of(hit.note), hit.snippet) for hit in found.hits]
        print_table(("Note", "Status", "Text"), rows, STATUS_STYLES)
        print_omitted(found.omitted, "note")
