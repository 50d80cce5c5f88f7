"""The `stilltrue` command: its table of subcommands and its one error boundary."""

import gc
import importlib
import os
import sys
from typing import Any

import click

from stilltrue.errors import StilltrueError
from stilltrue.wording import printable

# name: (module, summary). A module is imported only when its command runs, and `--help` imports none.
_COMMANDS: dict[str, dict[str, tuple[str, str]]] = {
    "Start": {
        "demo": ("setup.demo", "See it work on a sample vault."),
        "init": ("setup.init", "Set a vault up."),
        "doctor": ("setup.doctor", "Find what is wrong with the set-up."),
    },
    "Ask, and change nothing": {
        "audit": ("review.audit", "Which sentences has the code made false?"),
        "check": ("review.check", "Would any note be marked now, for a sentence or an anchor?"),
        "status": ("overview.status", "How is the whole vault doing, and what should I do next?"),
        "queue": ("review.queue", "Which notes are marked already, and wait for my review?"),
        "diff": ("review.diff", "What changed in the code behind this one note?"),
    },
    "Keep notes true": {
        "reconcile": ("review.reconcile", "Mark the notes that need a review, act on ticks, and commit."),
        "review": ("review.review", "Go through the marked notes, one sentence at a time."),
        "accept": ("review.accept", "Say that marked notes are still true."),
        "read": ("review.read", "Have a model check notes against the code."),
    },
    "Write notes": {
        "anchor": ("notes.anchor", "Have a note marked on any change to a piece of code."),
        "new": ("notes.new", "Start a note from a template."),
        "supersede": ("notes.supersede", "Replace a note with its successor."),
    },
    "Keep the vault tidy": {
        "report": ("overview.report", "Write its health, queue and graph as an HTML page."),
        "hygiene": ("notes.hygiene", "Report broken links, orphans and name collisions."),
        "lint": ("notes.lint", "Report notes that break the conventions."),
        "migrate": ("migrate.commands", "Change many notes at once: fixes, names, tags or properties."),
    },
    "Find notes and code": {
        "search": ("graph.search", "Find notes by their text."),
        "show": ("graph.show", "Show a note or a symbol with all that it is tied to."),
        "notes-for": ("graph.notes_for", "List the notes about a file or a symbol."),
        "impact": ("graph.impact", "List the notes that a change to the code touches."),
        "path": ("graph.path", "Find the way from one note or symbol to another."),
        "history": ("notes.history", "Tell a note's life: written, flagged, accepted, superseded."),
        "export": ("graph.export", "Write the graph as JSON or as a canvas."),
        "sessions": ("graph.sessions", "List the conversations behind some code or a note."),
        "code": ("code.commands", "Ask any repo who calls what. It needs no vault."),
    },
    "Agents and timers": {
        "mcp": ("setup.mcp", "Serve the vault to an agent over MCP."),
        "hook": ("setup.hook", "Answer a Claude Code hook."),
        "chat-reader": ("review.read", "Be the reader for `read`, through a local model's server."),
        "install": ("setup.install", "Set up Claude Code, the nightly timer or the merge driver."),
        "uninstall": ("setup.install", "Take any of them out again."),
        "merge-driver": ("setup.merge_driver", "Merge two versions of a note, for git."),
    },
}
_BY_NAME = {name: entry for section in _COMMANDS.values() for name, entry in section.items()}


class _Stilltrue(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_BY_NAME)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _BY_NAME:
            return None
        module = importlib.import_module(f"stilltrue.cli.{_BY_NAME[cmd_name][0]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in _COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:12}", summary) for name, (_, summary) in section.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            said = error.format_message()  # it may quote a file name that the shell filled in
            raise error if printable(said) == said else click.UsageError(printable(said), error.ctx) from None
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            ctx.exit(130)
        except Exception as error:
            if os.environ.get("STILLTRUE_DEBUG") and not isinstance(error, StilltrueError):
                raise
            click.echo(printable(f"Error: {_explain(error)}"), err=True)
            ctx.exit(2)


def _explain(error: Exception) -> str:
    if isinstance(error, StilltrueError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'A file operation failed'}: {error.strerror}. Fix that and run again."
    return f"stilltrue has a bug: {error!r}. Run again with STILLTRUE_DEBUG=1, and report the traceback."


@click.group(
    cls=_Stilltrue, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="stilltrue")
def stilltrue() -> None:
    """Keep an Obsidian vault true to the code it describes.

    To begin, run `stilltrue demo`, or `stilltrue audit --vault DIR --repos DIR` on your own notes.
    """


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # A vault's file names are UTF-8 whatever the locale, and Python settles this only as it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # A run builds many small objects and few cycles, so frequent collections only cost time.
    gc.set_threshold(3_000_000, 4, 20)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        stilltrue(prog_name="stilltrue")
    finally:
        gc.freeze()  # spares the collection at exit
