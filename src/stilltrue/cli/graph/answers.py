"""What the graph's commands share: notes and code as a person reads them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from stilltrue.cli.output import warn
from stilltrue.codebase.relations import ScipState
from stilltrue.index.notes import Card
from stilltrue.wording import counted

if TYPE_CHECKING:
    from stilltrue.notegraph.network import Connection, Node

STATUS_STYLES = {"active": "green", "draft": "cyan", "stale": "red", "unknown": "yellow"} | dict.fromkeys(
    ("deprecated", "superseded", "archived"), "dim"
)


depth_option = click.option(
    "--depth",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    metavar="N",
    help="How many steps to go.",
)


def status_of(card: Card) -> str:
    if card.successor:
        return f"{card.status}, now {card.successor}"
    return card.status


def described(node: "Node") -> str:
    return f"{node.path} [{status_of(node)}]" if isinstance(node, Card) else str(node)


def style_of(node: "Node") -> str | None:
    return STATUS_STYLES.get(node.status) if isinstance(node, Card) and node.status != "active" else None


def step(edge: "Connection", near: "Node") -> str:
    """An edge as seen from one end, with the arrow pointing as it was written."""
    arrow = f"-{edge.relation}->" if edge.source == near else f"<-{edge.relation}-"
    words = f"  line {edge.mention.line}: {edge.mention.sentence}" if edge.mention else ""
    return f"{arrow} {described(edge.other(near))}{words}"


def print_scip_states(states: Iterable[ScipState]) -> None:
    for state in states:
        if state.message:
            warn(f"Calls may be missing or out of date: {state.message}.")


def print_omitted(count: int, what: str) -> None:
    if count:
        warn(f"{counted(count, f'more {what}')} left out. Raise --limit, or set it to 0.")
