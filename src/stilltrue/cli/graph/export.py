import click

from stilltrue.cli.graph.answers import depth_option, print_omitted
from stilltrue.cli.options import limit_option, with_workspace
from stilltrue.cli.output import SCHEMA, one_item_a_line, progress
from stilltrue.notegraph.queries import export as query
from stilltrue.notegraph.queries.canvas import canvas
from stilltrue.notegraph.queries.show import show
from stilltrue.workspace import Workspace


@click.command()
@click.argument("name", metavar="[NOTE|SYMBOL]", required=False)
@click.option("--canvas", "as_canvas", is_flag=True, help="Print a JSON Canvas, with stale notes in red.")
@click.option("--json", "as_json", is_flag=True, help="Print node-link JSON. This is the default.")
@depth_option
@limit_option("edges of a neighbourhood")
@with_workspace
def export(
    workspace: Workspace, name: str | None, as_canvas: bool, as_json: bool, depth: int, limit: int
) -> None:
    """Print the whole graph, or the neighbourhood of a note or a symbol.

    \b
    stilltrue export > graph.json
    stilltrue export "Cap each drain" --canvas > "Cap each drain.canvas"
    """
    if as_canvas and (name is None or as_json):
        raise click.UsageError("--canvas takes a note or a symbol to put in the middle, and no --json.")
    if name is None:
        document = {"schema": SCHEMA, **query.export(workspace, progress).as_json()}
    else:
        near = show(workspace, name, depth, limit, progress)
        part = query.Export.of(near.depths, (tie.edge for tie in near.ties), near.omitted)
        document = canvas(near) if as_canvas else {"schema": SCHEMA, **part.as_json()}
        print_omitted(near.omitted, "edge")
    click.echo(one_item_a_line(document))
