import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from stilltrue.actions.code import Inquiry, open_inquiry
from stilltrue.callgraph.answer import Answer
from stilltrue.cli.code import map_answers, symbol_answers
from stilltrue.cli.code.page import Page
from stilltrue.cli.options import json_option, limit_option, repos_option, vault_option
from stilltrue.cli.output import one_item_a_line, print_json, progress, warn
from stilltrue.codebase.symbols.symbol import KINDS


@click.group()
def code() -> None:
    """Ask about the code itself, in any repo, with or without a vault.

    An edge is one that imports, scopes and declared types prove. A matching name is no proof.
    SYMBOL is a name such as drain or Queue::drain, PATH::SYMBOL, PATH:LINE or a file.
    """


def _with_inquiry(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags that choose the code."""

    @click.option("--repo", "which", metavar="NAME|DIR", help="Default: the one around the current folder.")
    @click.option("--rev", metavar="REV", help="Read this commit. Default: the working tree.")
    @vault_option
    @repos_option
    @functools.wraps(command)
    def opened(
        which: str | None, rev: str | None, vault: Path | None, repos: tuple[Path, ...], **rest: Any
    ) -> None:
        with open_inquiry(which, rev, vault, repos, progress) as inquiry:
            command(inquiry, **rest)

    return opened


def _question(show: Callable[[Page], None], most: int = 25) -> Callable[..., click.Command]:
    """Make a command of a function from an inquiry and its own arguments to an answer."""

    def command(ask: Callable[..., Answer]) -> click.Command:
        @limit_option("of each list", most)
        @json_option
        @_with_inquiry
        @functools.wraps(ask)
        def answered(inquiry: Inquiry, limit: int, as_json: bool, **arguments: Any) -> None:
            answer = ask(inquiry, **arguments)
            if as_json:
                print_json(answer.as_json(limit))
            else:
                page = Page(answer, limit)
                show(page)
                page.close()

        return code.command()(answered)

    return command


def _depth_option(default: int) -> Callable[[Any], Any]:
    said = "How many calls to follow; 0 for any number."
    return click.option(
        "--depth", type=click.IntRange(0), default=default, show_default=True, metavar="N", help=said
    )


@_question(symbol_answers.find)
@click.argument("text")
@click.option(
    "--kind",
    type=click.Choice(sorted([*KINDS, "method", "file", "key", "table", "column"])),
    help="Only those of this kind.",
)
def find(inquiry: Inquiry, text: str, kind: str | None) -> Answer:
    """Find symbols and files by part of a name, or a near miss."""
    return inquiry.find(text, kind)


@_question(symbol_answers.callers)
@click.argument("symbol")
@_depth_option(1)
def callers(inquiry: Inquiry, symbol: str, depth: int) -> Answer:
    """List what calls SYMBOL, through its trait or base class too."""
    return inquiry.callers(symbol, depth)


@_question(symbol_answers.callees)
@click.argument("symbol")
@_depth_option(1)
def callees(inquiry: Inquiry, symbol: str, depth: int) -> Answer:
    """List what SYMBOL calls in this repo."""
    return inquiry.callees(symbol, depth)


@_question(symbol_answers.impact)
@click.argument("symbol")
@_depth_option(0)
def impact(inquiry: Inquiry, symbol: str, depth: int) -> Answer:
    """List the code, tests and notes that a change to SYMBOL reaches."""
    return inquiry.impact(symbol, depth)


@_question(map_answers.neighbors)
@click.argument("file")
def neighbors(inquiry: Inquiry, file: str) -> Answer:
    """List the files that FILE uses and that use it, and its notes."""
    return inquiry.neighbors(file)


@_question(map_answers.overview, 10)
def overview(inquiry: Inquiry) -> Answer:
    """Show the size, the entry points and the most used symbols."""
    return inquiry.overview()


@_question(map_answers.layers, 50)
@click.argument("folder", required=False)
def layers(inquiry: Inquiry, folder: str | None) -> Answer:
    """Sort folders and files into layers by what they use."""
    return inquiry.layers(folder)


@_question(map_answers.tour, 12)
@click.argument("folder", required=False)
def tour(inquiry: Inquiry, folder: str | None) -> Answer:
    """List the central files in reading order, with their notes."""
    return inquiry.tour(folder, click.get_current_context().params["limit"])


@_question(map_answers.cochange, 15)
@click.argument("file", required=False)
def cochange(inquiry: Inquiry, file: str | None) -> Answer:
    """List the files that change together, or with FILE, in git."""
    return inquiry.cochange(file)


@code.command()
@click.option("--json", "as_json", is_flag=True, help="Print node-link JSON. This is the default.")
@_with_inquiry
def export(inquiry: Inquiry, as_json: bool) -> None:
    """Print the whole graph, with the same bytes for the same commit."""
    graph = inquiry.call_graph.source.graph
    for path, reason in graph.skipped.items():
        warn(f"{path} has no symbols or edges here: {reason}.")
    click.echo(one_item_a_line(graph.as_json(inquiry.call_graph.repo.name)))
