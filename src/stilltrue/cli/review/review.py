"""Walk the review queue in the terminal."""

import sys
from collections import Counter
from pathlib import Path
from urllib.parse import quote

import click

from stilltrue.actions.authoring import supersede_note
from stilltrue.actions.queue import list_queue
from stilltrue.actions.review import accept_shown, commit_written, deprecate_note
from stilltrue.cli.options import backend_option, no_commit_option, with_workspace
from stilltrue.cli.output import console, is_terminal, say, warn
from stilltrue.cli.review.diff import explanation_lines
from stilltrue.cli.writes import print_outcome
from stilltrue.errors import StilltrueError
from stilltrue.review.callout import without_callout
from stilltrue.review.explanation import Explanation, explain
from stilltrue.vault.frontmatter.block import find_block
from stilltrue.vault.vault import composed
from stilltrue.wording import counted, printable
from stilltrue.workspace import Workspace

_PROMPT = "[a]ccept  [e]dit  [o]pen in Obsidian  [s]upersede  [d]eprecate  s[k]ip  [q]uit"
_KEYS = {
    "accept": "a",
    "edit": "e",
    "open": "o",
    "supersede": "s",
    "deprecate": "d",
    "skip": "k",
    "quit": "q",
}
_SIDE_BY_SIDE_COLUMNS = 120


@click.command()
@click.option("--project", metavar="NAME", help="Only the notes of this project.")
@no_commit_option
@backend_option
@with_workspace
def review(workspace: Workspace, project: str | None, no_commit: bool, backend: str) -> None:
    """Show each stale note beside its diff, and ask what to do with it.

    Each decision is written at once, and all of them make one commit at the end.
    """
    entries, _, source = list_queue(workspace, project, backend)
    paths = [entry.path for entry in entries]
    for warning in source.warnings:
        warn(warning)
    if not paths:
        say("Nothing waits for review.", "green")
        return
    decisions: Counter[str] = Counter()
    try:
        for number, path in enumerate(paths, 1):
            decisions[_decide(workspace, path, f"{number} of {len(paths)}")] += 1
    except click.Abort:
        say()
    del decisions["skipped"]
    summary = ", ".join(f"{count} {decision}" for decision, count in decisions.items())
    say(f"{summary or 'Nothing decided'}; {counted(len(paths) - decisions.total(), 'note')} left.", "bold")
    if decisions and not no_commit:
        print_outcome(commit_written(workspace, f"stilltrue: review, {summary}"))


def _decide(workspace: Workspace, path: str, position: str) -> str:
    shown = None
    while True:
        try:
            if shown is None:
                workspace.reread_vault()
                shown = explain(workspace.vault, workspace.repos, workspace.vault.note(path))
                _show(shown, position)
        except StilltrueError as error:
            warn(str(error))
            return "skipped"
        try:
            match _ask():
                case "a":
                    print_outcome(accept_shown(workspace, shown.judged), quiet=True)
                    return "accepted"
                case "s" if successor := click.prompt("Its successor", default="", show_default=False):
                    done = supersede_note(workspace, str(workspace.root / path), successor, "no commit")
                    print_outcome(done.outcome, quiet=True)
                    return "superseded"
                case "d":
                    print_outcome(deprecate_note(workspace, path), quiet=True)
                    return "deprecated"
                case "e":
                    click.edit(filename=str(workspace.root / path))
                    shown = None
                case "o":
                    _open(workspace.root / composed(path))
                case "k":
                    return "skipped"
        except (StilltrueError, click.ClickException) as error:
            warn(str(error))
            shown = None


def _open(file: Path) -> None:
    if click.launch(f"obsidian://open?path={quote(str(file), safe='')}"):
        warn("Obsidian could not be opened from here. Press `e` to use your editor.")


def _ask() -> str:
    click.echo(f"{_PROMPT} ", nl=False)
    try:
        answer = click.getchar() if sys.stdin.isatty() else sys.stdin.readline() or "q"
    except (KeyboardInterrupt, EOFError):
        answer = "q"
    key = _KEYS.get(answer.strip().lower(), answer.strip().lower() or "k")
    if key == "q":
        raise click.Abort
    click.echo()
    return key


def _show(explanation: Explanation, position: str) -> None:
    note = explanation.judged.note
    text = without_callout(note.text)
    body = printable(text[find_block(text).body_start :]).strip()
    evidence = explanation_lines(explanation)
    if explanation.judged.earlier_status.lower() == "stale":
        evidence.insert(0, ("Marked stale by hand.", "bold"))
    if not is_terminal():
        say("\n".join([f"== {note.path} ({position})", body, "", *(line for line, _ in evidence)]))
        return
    from rich.table import Table
    from rich.text import Text

    from stilltrue.cli.review.rendering import PrintableMarkdown

    screen = console()
    screen.rule(Text(printable(f"{note.path} ({position})"), "bold"))
    code = Text("\n").join(Text(printable(line), style) for line, style in evidence)
    if screen.width < _SIDE_BY_SIDE_COLUMNS:
        screen.print(PrintableMarkdown(body), "", code)
        return
    sides = Table.grid(expand=True, padding=(0, 3))
    sides.add_column(ratio=2)
    sides.add_column(ratio=3, overflow="fold")
    sides.add_row(PrintableMarkdown(body), code)
    screen.print(sides)
