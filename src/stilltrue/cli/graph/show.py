from collections import defaultdict

import click

from stilltrue.cli.graph.answers import (
    depth_option,
    described,
    print_omitted,
    print_scip_states,
    step,
    style_of,
)
from stilltrue.cli.options import as_of_option, json_option, limit_option, with_workspace
from stilltrue.cli.output import print_json, progress, say
from stilltrue.index.notes import Card
from stilltrue.notegraph.network import Node
from stilltrue.notegraph.queries import show as query
from stilltrue.wording import in_words
from stilltrue.workspace import Workspace


@click.command()
@click.argument("name", metavar="NOTE|SYMBOL")
@depth_option
@limit_option("edges")
@as_of_option
@json_option
@with_workspace
def show(workspace: Workspace, name: str, depth: int, limit: int, as_json: bool) -> None:
    """Show a note or a symbol with its relations, links, anchors, mentions and calls."""
    found = query.show(workspace, name, depth, limit, progress)
    if as_json:
        print_json(found.as_json())
        return
    centre = found.centre
    say(described(centre), "bold")
    if isinstance(centre, Card):
        about = (centre.title, centre.type, centre.project, in_words(centre.stale_reason))
        say(" | ".join(filter(None, about)), "dim")
    _print_tree(found)
    print_omitted(found.omitted, "edge")
    print_scip_states(found.scip)


def _print_tree(found: query.Neighbourhood) -> None:
    """A node's own ties stand under the tie that first reached it."""
    ties: dict[Node, list[query.Tie]] = defaultdict(list)
    first: dict[Node, query.Tie] = {}
    for tie in found.ties:
        ties[tie.near].append(tie)
        first.setdefault(tie.edge.other(tie.near), tie)
    waiting = [(tie, 1) for tie in reversed(ties.pop(found.centre, []))]
    if not waiting:
        say("  Nothing is tied to it.")
    while waiting:
        tie, level = waiting.pop()
        far = tie.edge.other(tie.near)
        say("  " * level + step(tie.edge, tie.near), style_of(far))
        if first[far] == tie:
            waiting += [(later, level + 1) for later in reversed(ties.pop(far, []))]
