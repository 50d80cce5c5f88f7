import click

from stilltrue.cli.graph.answers import STATUS_STYLES, print_omitted, status_of
from stilltrue.cli.options import as_of_option, json_option, limit_option, with_workspace
from stilltrue.cli.output import print_json, print_table, progress, warn
from stilltrue.config import read_machine_config
from stilltrue.index.notes import open_index
from stilltrue.index.questions import Query
from stilltrue.search import query as query
from stilltrue.search.meaning import Meaning
from stilltrue.workspace import Workspace


@click.command()
@click.argument("text", nargs=-1)
@click.option("--project", metavar="NAME", help="Only notes of this project.")
@click.option("--type", "note_type", metavar="TYPE", help="Only notes of this type, such as decision.")
@click.option("--status", metavar="STATUS", help="Only notes with this status, such as stale.")
@click.option(
    "--semantic/--no-semantic",
    default=None,
    help="Weigh meaning too, with a local model that is downloaded once. Default: this machine's setting.",
)
@click.option(
    "--model", metavar="NAME|DIR", help="Another ONNX sentence model: on Hugging Face, or a folder."
)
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
    semantic: bool | None,
    model: str | None,
    limit: int,
    as_json: bool,
) -> None:
    """Find notes by their titles, text, tags and anchors.

    TEXT is words or a question. Words in double quotes must stand together. With no TEXT, list the notes
    that pass the filters.
    """
    if semantic is None:
        semantic = bool(model) or read_machine_config().semantic
    meaning = Meaning(workspace.cache, model, progress) if semantic else None
    index = open_index(workspace.vault)
    found = query.search(index, " ".join(text), project, note_type, status, limit, meaning)
    if semantic and not found.is_semantic and (as_json or found.hits):
        warn(found.warnings[0])
    if as_json:
        print_json(found.as_json())
    elif not found.hits:
        warn("\n".join(found.warnings) or "No note matches.")
    else:
        if found.matched == "any" and not found.is_semantic and not Query(" ".join(text)).is_question:
            warn("No note has all of these words. These have some.")
        rows = [(hit.note.path, _standing(hit), hit.snippet, hit.heading or "") for hit in found.hits]
        print_table(("Note", "Status", "Text", "Heading"), rows, STATUS_STYLES)
        print_omitted(found.omitted, "note")


def _standing(hit: query.Hit) -> str:
    return status_of(hit.note) + ", a record" * (hit.is_record and not hit.note.is_retired)
