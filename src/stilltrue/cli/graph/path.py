import click

from stilltrue.cli.graph.answers import (
    described,
    print_omitted,
    print_scip_states,
    step,
    style_of,
)
from stilltrue.cli.options import as_of_option, json_option, limit_option, with_workspace
from stilltrue.cli.output import print_json, progress, say
from stilltrue.notegraph.queries import path as query
from stilltrue.workspace import Workspace


@click.command()
@click.argument("start", metavar="A")
@click.argument("end", metavar="B")
@limit_option("steps")
@as_of_option
@json_option
@with_workspace
def path(workspace: Workspace, start: str, end: str, limit: int, as_json: bool) -> None:
    """Find the way from A to B. Each is a note or a symbol."""
    way = query.path(workspace, start, end, limit, progress)
    if as_json:
        print_json(way.as_json())
        return
    if way.found:
        say(described(way.start), "bold")
    else:
        say(f"Nothing leads from {described(way.start)} to {described(way.end)}.")
    for edge, near in zip(way.edges, way.nodes, strict=False):
        say(f"  {step(edge, near)}", style_of(edge.other(near)))
    print_omitted(way.omitted, "step")
    print_scip_states(way.scip)
