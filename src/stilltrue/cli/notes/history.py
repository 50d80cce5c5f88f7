"""`stilltrue history`."""

from collections.abc import Iterator
from itertools import groupby

import click

from stilltrue.cli.options import json_option, with_workspace
from stilltrue.cli.output import is_terminal, print_json, print_table, warn
from stilltrue.timeline.entries import TimelineEntry, timeline_of
from stilltrue.wording import counted, in_words
from stilltrue.workspace import Workspace

_STYLES = {"flagged": "red", "damaged": "red", "accepted": "green", "cleared": "green", "written": "bold"}
_MOST_CAUSES = 3


@click.command()
@click.argument("note")
@json_option
@with_workspace
def history(workspace: Workspace, note: str, as_json: bool) -> None:
    """Tell NOTE's life: written, revised, renamed, flagged, accepted and superseded.

    NOTE may be a name that it once had, or a deleted note.
    """
    timeline = timeline_of(workspace, note)
    if as_json:
        print_json(timeline.as_json())
        return
    print_table(("Date", "Commit", "By", "Event", "Detail"), list(_rows(timeline.events)), _STYLES)
    for warning in timeline.warnings:
        warn(warning)


def _rows(events: list[TimelineEntry]) -> Iterator[tuple[str, ...]]:
    """obsidian-git commits every few minutes, so one person's revisions of one day share a row."""
    for _, group in groupby(events, lambda e: (e.date, e.author) if e.event == "revised" else id(e)):
        *earlier, event = group
        details = [f"in {counted(len(earlier) + 1, 'commit')}" if earlier else event.detail]
        if event.event == "flagged" and event.detail and is_terminal():
            reason, colon, rest = event.detail.partition(":")
            details = [in_words(reason) + colon + rest]
        details += [f"by {cause.commit[:7]} {cause.subject}" for cause in event.causes[:_MOST_CAUSES]]
        if more := event.causes[_MOST_CAUSES:]:
            details.append(f"and {counted(len(more), 'more commit')}")
        details += [f'"{event.reason}"'] if event.reason else []
        commit = event.commit[:7] if event.commit else "uncommitted"
        yield (
            event.date,
            commit,
            event.author or "",
            event.event,
            " ".join("; ".join(filter(None, details)).split()),
        )
