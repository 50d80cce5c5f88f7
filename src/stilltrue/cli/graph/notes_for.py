import click

from stilltrue.cli.graph.answers import STATUS_STYLES, limit_option, print_omitted, status_of
from stilltrue.cli.options import as_of_option, json_option, with_workspace
from stilltrue.cli.output import print_json, print_problems, print_table, warn
from stilltrue.graph.queries import notes_for as query
from stilltrue.wording import some
from stilltrue.workspace import Workspace

_MOST_NAMED = 3


@click.command(name="notes-for")
@click.argument("reference", metavar="[PATH[::SYMBOL]]", default=".")
@limit_option("notes")
@as_of_option
@json_option
@with_workspace
def notes_for(workspace: Workspace, reference: str, limit: int, as_json: bool) -> None:
    """List the notes anchored to this code, to what it holds and to what holds it.

    Inside a code repo, give a file, a folder, PATH::SYMBOL, PATH:LINE or a symbol.
    Elsewhere, start with REPO:.
    """
    found = query.notes_for(workspace, reference, limit)
    if as_json:
        print_json(found.as_json())
        return
    print_problems(found.problems)
    if found.notes:
        rows = [(each.note.path, status_of(each.note), _anchors(each)) for each in found.notes]
        print_table(("Note", "Status", "Anchored to"), rows, STATUS_STYLES)
        print_omitted(found.omitted, "note")
    else:
        warn(f"No note is anchored to {' or '.join(map(str, found.code[:_MOST_NAMED]))}.")


def _anchors(described: query.Described) -> str:
    return some([ref.code.symbol or ref.code.path for ref in described.refs], _MOST_NAMED)
