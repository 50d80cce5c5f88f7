import click

from stilltrue.cli.graph.answers import STATUS_STYLES, print_omitted, status_of
from stilltrue.cli.options import as_of_option, json_option, limit_option, with_workspace
from stilltrue.cli.output import print_json, print_problems, print_table, progress, say, warn
from stilltrue.notegraph.queries import notes_for as query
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
    """List the notes anchored to this code, to what it holds and to what holds it, and the
    sentences that mention it.

    Inside a code repo, give a file, a folder, PATH::SYMBOL, PATH:LINE or a symbol.
    Elsewhere, start with REPO:.
    """
    found = query.notes_for(workspace, reference, limit, progress)
    if as_json:
        print_json(found.as_json())
        return
    print_problems(found.problems)
    if found.notes:
        rows = [(each.note.path, status_of(each.note), _anchors(each)) for each in found.notes]
        print_table(("Note", "Status", "Anchored to"), rows, STATUS_STYLES)
        print_omitted(found.omitted, "note")
    if found.notes and found.mentions:
        say()
    if found.mentions:
        ranks = {note.path: rank for rank, (note, _) in reversed(list(enumerate(found.mentions)))}
        ordered = sorted(found.mentions, key=lambda said: (ranks[said.note.path], said.mention.line))
        rows = [
            (
                f"{note.path}:{said.line}",
                "record" if said.record else status_of(note),
                said.sentence or said.text,
            )
            for note, said in ordered
        ]
        print_table(("Mentioned in", "Status", "Sentence"), rows, STATUS_STYLES | {"record": "dim"})
        print_omitted(found.omitted_mentions, "sentence")
    elif not found.notes:
        warn(f"No note is anchored to {' or '.join(map(str, found.code[:_MOST_NAMED]))}, or mentions it.")


def _anchors(described: query.Described) -> str:
    return some([ref.code.symbol or ref.code.path for ref in described.refs], _MOST_NAMED)
