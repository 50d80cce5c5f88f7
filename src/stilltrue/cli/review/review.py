"""Walk the review queue in the terminal."""

import os
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import quote

import click

from stilltrue.actions.authoring import supersede_note
from stilltrue.actions.queue import Group, group_by_commit, list_queue
from stilltrue.actions.review import accept_notes, accept_shown, commit_written, deprecate_note
from stilltrue.cli.options import backend_option, no_commit_option, with_workspace
from stilltrue.cli.output import progress, say, warn
from stilltrue.cli.review.screen import show_note
from stilltrue.cli.writes import print_outcome
from stilltrue.errors import StilltrueError
from stilltrue.paths import composed
from stilltrue.review.causes import Cause
from stilltrue.review.explanation import explain
from stilltrue.wording import counted
from stilltrue.workspace import Workspace

_PROMPT = "[a]ccept  [m]ore  [e]dit  [o]pen  [s]upersede  [d]eprecate  s[k]ip  [q]uit  [?]"
_CHOICES = {
    "a": ("accept", "the note is true as it stands"),
    "c": ("commit", "accept what this commit did, in the rest of its notes too"),
    "m": ("more", "show the whole note and the whole diff"),
    "e": ("edit", "correct it in your editor; the edit is yours to commit"),
    "o": ("open", "open it in Obsidian"),
    "s": ("supersede", "another note replaces it"),
    "d": ("deprecate", "it no longer applies, and is not checked again"),
    "k": ("skip", "leave it in the queue; Enter does the same"),
    "q": ("quit", "stop here, and keep what was decided"),
}
_KEYS = {word: key for key, (word, _) in _CHOICES.items()}
_SKIPPED, _PARTLY = "skipped", "accepted in part"


@click.command()
@click.option("--project", metavar="NAME", help="Only the notes of this project.")
@no_commit_option
@backend_option
@with_workspace
def review(workspace: Workspace, project: str | None, no_commit: bool, backend: str) -> None:
    """Go through the stale notes cause by cause, and ask what to do with each.

    Each decision is written at once, and all of them make one commit at the end.
    """
    entries, _, source = list_queue(workspace, project, backend)
    for warning in source.warnings:
        warn(warning)
    if not entries:
        say("Nothing waits for review.", "green")
        return
    decisions: dict[str, str] = {}
    try:
        for group in group_by_commit(workspace, entries, progress):
            _walk(workspace, group, decisions, len(entries))
    except click.Abort:
        say()
    counts = Counter(decision for decision in decisions.values() if decision != _SKIPPED)
    summary = ", ".join(f"{count} {decision}" for decision, count in counts.items())
    left = len(entries) - counts.total() + counts[_PARTLY]
    say(f"{summary or 'Nothing decided'}; {counted(left, 'note')} left.", "bold")
    if counts and not no_commit:
        print_outcome(commit_written(workspace, f"stilltrue: review, {summary}"))


def _walk(workspace: Workspace, group: Group, decisions: dict[str, str], total: int) -> None:
    """A note that also has other causes comes up again under those, unless it is settled or skipped."""
    paths = [entry.path for entry in group.entries if decisions.get(entry.path, _PARTLY) == _PARTLY]
    if len(paths) > 1 and group.cause:
        say(f"\n{group.cause}: {counted(len(paths), 'note')}", "bold yellow")
    for number, path in enumerate(paths):
        position = f"{sum(decision != _PARTLY for decision in decisions.values()) + 1} of {total}"
        rest = paths[number:] if group.cause and len(paths[number:]) > 1 else []
        decided = _decide(workspace, path, position, group.cause, rest)
        decisions.update(decided)
        if decided.keys() != {path}:
            return


def _decide(
    workspace: Workspace, path: str, position: str, cause: Cause | None, rest: list[str]
) -> dict[str, str]:
    """By the note's path. `rest` are the notes of this cause that one key may accept."""
    shown = None
    while True:
        try:
            if shown is None:
                workspace.reread_vault()
                shown = explain(workspace.vault, workspace.repos, workspace.vault.note(path))
                show_note(shown, workspace.repos, position)
        except StilltrueError as error:
            warn(str(error))
            return {path: _SKIPPED}
        try:
            match _ask(len(rest)):
                case "a":
                    print_outcome(accept_shown(workspace, shown.judged), quiet=True)
                    return {path: "accepted"}
                case "c" if cause and rest:
                    return _accept_cause(workspace, cause, rest)
                case "m":
                    show_note(shown, workspace.repos, position, in_full=True)
                case "s" if successor := click.prompt("Its successor", default="", show_default=False):
                    done = supersede_note(workspace, str(workspace.root / path), successor, "no commit")
                    print_outcome(done.outcome, quiet=True)
                    return {path: "superseded"}
                case "d":
                    print_outcome(deprecate_note(workspace, path), quiet=True)
                    return {path: "deprecated"}
                case "e":
                    click.edit(filename=str(workspace.root / path))
                    shown = None
                case "o":
                    _open(workspace.root / composed(path))
                case "k":
                    return {path: _SKIPPED}
                case _:
                    for key, (word, meaning) in _CHOICES.items():
                        if rest or key != "c":
                            say(f"  {key}  {word:11}{meaning}")
        except (StilltrueError, click.ClickException) as error:
            warn(str(error))
            shown = None


def _accept_cause(workspace: Workspace, cause: Cause, paths: list[str]) -> dict[str, str]:
    names = [str(workspace.root / path) for path in paths]
    _, outcome, report = accept_notes(workspace, names, mode="no commit", commits=[cause.commit])
    print_outcome(outcome, quiet=True)
    settled = {judged.note.path for judged in report.notes if judged.status != "stale"}
    if waiting := len(paths) - len(settled):
        say(f"Other commits still stand against {counted(waiting, 'note')} of these.", "yellow")
    return {path: "accepted" if path in settled else _PARTLY for path in paths}


def _open(file: Path) -> None:
    # Over ssh the launcher starts, and then fails where we cannot see it.
    is_headless = sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if is_headless or click.launch(f"obsidian://open?path={quote(str(file), safe='')}"):
        warn("Obsidian could not be opened from here. Press `e` to use your editor.")


def _ask(of_cause: int) -> str:
    if of_cause:
        click.echo(f"[c] accepts what this commit did to these {of_cause:,} notes")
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
