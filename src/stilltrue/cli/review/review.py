"""`stilltrue review`."""

from collections import Counter
from contextlib import suppress

import click

from stilltrue.actions.questions import open_questions
from stilltrue.actions.queue import group_by_commit, list_queue
from stilltrue.actions.review import commit_written
from stilltrue.cli.options import backend_option, no_commit_option, with_workspace
from stilltrue.cli.output import progress, say, warn
from stilltrue.cli.review.questions import ask_about_folders
from stilltrue.cli.writes import print_outcome
from stilltrue.prose.upkeep import upkeep_of
from stilltrue.review.queue import QueueEntry
from stilltrue.review.tick import FIXES_WAIT, wants_fixes
from stilltrue.wording import counted
from stilltrue.workspace import Workspace


@click.command()
@click.option("--project", metavar="NAME", help="Only the notes of this project.")
@no_commit_option
@backend_option
@with_workspace
def review(workspace: Workspace, project: str | None, no_commit: bool, backend: str) -> None:
    """Go through the stale notes sentence by sentence: fix each, accept it, or open your editor there.

    Each decision is written at once, and all of them make one commit at the end.
    """
    entries, _, source = list_queue(workspace, project, backend)
    for warning in source.warnings:
        warn(warning)
    ticked = [entry for entry in entries if wants_fixes(workspace.vault.note(entry.path))]
    for entry in ticked:
        warn(f"{entry.path} {FIXES_WAIT}.")
    entries = [entry for entry in entries if entry not in ticked]
    questions = open_questions(workspace, [entry.path for entry in entries], progress)
    answers = ask_about_folders(workspace, questions)
    done = [f"{counted(answers, 'folder')} answered for"] if answers else []
    if entries := [entry for entry in entries if workspace.vault.note(entry.path).status == "stale"]:
        done += _walk(workspace, entries)
    else:
        say("Nothing waits for review.", "green")
    if done and not no_commit:
        print_outcome(commit_written(workspace, f"stilltrue: review, {', '.join(done)}"))


def _walk(workspace: Workspace, entries: list[QueueEntry]) -> list[str]:
    """Ask about each note, and return what was done, as in "2 corrected"."""
    from stilltrue.cli.review.screen import Screen  # rich is slow to import, and `--help` loads this module
    from stilltrue.cli.review.walk import Walk

    by_cause = (entry for group in group_by_commit(workspace, entries, progress) for entry in group.entries)
    upkeep = upkeep_of(workspace.vault, (workspace.vault.note(entry.path) for entry in entries))
    ranked = sorted(
        dict.fromkeys(by_cause),
        key=lambda each: (each.tier, not each.links, upkeep[each.path].rank, -each.links),
    )
    paths = [entry.path for entry in ranked]
    screen = Screen()
    walk = Walk(workspace, screen, paths)
    with screen.opened(), suppress(click.Abort, KeyboardInterrupt):
        walk.run()
    counts = Counter(walk.settled.values())
    counts["changed in part"] = len(walk.written.intersection(paths).difference(walk.settled))
    done = [f"{count} {decision}" for decision, count in counts.items() if count]
    left = counted(len(paths) - len(walk.settled), "note")
    told = [f"{counted(count, 'note')} {decision}" for decision, count in counts.items() if count]
    say(f"{', '.join(told) or 'Nothing decided'}; {left} left.", "bold")
    return done
