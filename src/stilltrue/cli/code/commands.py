import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from stilltrue.actions.code import open_repo, snapshot_of
from stilltrue.cli.options import repos_option, vault_option
from stilltrue.cli.output import one_item_a_line, warn
from stilltrue.codebase.edges.graph import CodeGraph
from stilltrue.codebase.edges.loading import code_graph
from stilltrue.codebase.repos.repo import Repo


@click.group()
def code() -> None:
    """Ask about the code itself, in any repo, with or without a vault.

    An edge is one that imports, scopes and declared types prove. A matching name is no proof.
    """


def with_graph(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags that choose the code, and pass the command the repo and its graph."""

    @click.option("--repo", "which", metavar="NAME|DIR", help="Default: the one around the current folder.")
    @click.option("--rev", metavar="REV", help="Read this commit. Default: the working tree.")
    @vault_option
    @repos_option
    @functools.wraps(command)
    def opened(
        which: str | None, rev: str | None, vault: Path | None, repos: tuple[Path, ...], **rest: Any
    ) -> None:
        with open_repo(which, repos, vault) as repo:
            command(repo, code_graph(snapshot_of(repo, rev)), **rest)

    return opened


@code.command()
@click.option("--json", "as_json", is_flag=True, help="Print node-link JSON. This is the default.")
@with_graph
def export(repo: Repo, graph: CodeGraph, as_json: bool) -> None:
    """Print the whole graph, with the same bytes for the same commit."""
    for path, reason in graph.skipped.items():
        warn(f"{path} has no symbols or edges here: {reason}.")
    click.echo(one_item_a_line(graph.as_json(repo.name)))
