"""`stilltrue mcp`."""

import gc
import os
import time
from pathlib import Path

import click

from stilltrue.cli.options import repos_option, transcripts_option, vault_option
from stilltrue.errors import StilltrueError
from stilltrue.runs import MCP, LastRun, record
from stilltrue.workspace import open_workspace


@click.command()
@click.option("--read-only", is_flag=True, help="Offer no tool that writes.")
@transcripts_option
@vault_option
@repos_option
def mcp(read_only: bool, transcripts: tuple[Path, ...], vault: Path | None, repos: tuple[Path, ...]) -> None:
    """Serve the vault to an agent, over MCP on stdin and stdout."""
    try:
        with open_workspace(vault, repos) as workspace:
            root, given = workspace.root, workspace.repo_folders if repos else ()
    except StilltrueError as error:
        record(MCP, LastRun(time.time(), False, str(error)))
        raise

    from stilltrue.actions.sessions import transcript_folders
    from stilltrue.mcp.access import Access
    from stilltrue.mcp.server import build_server

    folder = Path(os.environ.get("CLAUDE_PROJECT_DIR", ".")).absolute()
    server = build_server(Access(root, given, folder), read_only, transcript_folders(transcripts))
    # A client ends its server with a signal as often as not, so starting is what counts as success.
    record(MCP, LastRun(time.time(), True, f"Started in {folder}."))
    gc.freeze()  # so that the collection before each call need not walk the SDK
    server.run("stdio")
