"""`stilltrue review`."""

from collections import Counter
from contextlib import suppress

import click

from stilltrue.actions.queue import group_by_commit, list_queue
from stilltrue.actions.review import commit_written
from stilltrue.actions.review_items import list_items
from stilltrue.cli.options import backend_option, no_commit_option, with_workspace
from stilltrue.cli.output import progress, say, warn
from stilltrue.cli.writes import print_outcome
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
    from stilltrue.cli.review.screen import Screen  # rich is slow to import, and `--help` loads this module
    from stilltrue.cli.review.walk import Walk

    entries, _, source = list_queue(workspace, project, backend)
    for warning in source.warnings:
        warn(warning)
    if not entries:
        say("Nothing waits for review.", "green")
        return
    groups = group_by_commit(workspace, entries, progress)
    paths = list(dict.fromkeys(entry.path for group in groups for entry in group.entries))
    screen, items = Screen(), list_items(workspace, paths, progress)
    walk = Walk(workspace, screen, {path: items.get(path, []) for path in paths})
    with screen.opened(), suppress(click.Abort, KeyboardInterrupt):
        walk.run()
    counts = Counter(walk.settled.values())
    counts["changed in part"] = len(walk.written.intersection(paths).difference(walk.settled))
    summary = ", ".join(f"{count} {decision}" for decision, count in counts.items() if count)
    say(f"{summary or 'Nothing decided'}; {counted(len(paths) - len(walk.settled), 'note')} left.", "bold")
    if walk.written and not no_commit:
        print_outcome(commit_written(workspace, f"stilltrue: review, {summary}"))
