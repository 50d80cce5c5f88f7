"""What the page shows, as plain data. What `evidence` leaves out is not in the file at all."""

from typing import Any, NamedTuple

from stilltrue.actions.overview import Overview
from stilltrue.overview.trend import read_trend
from stilltrue.progress import Progress
from stilltrue.report.network import network_of
from stilltrue.report.proofs import commit_of
from stilltrue.report.queue import queue_of
from stilltrue.workspace import Workspace


class Contents(NamedTuple):
    """Apart, so that the browser parses only what is being looked at."""

    summary: dict[str, Any]
    queue: list[dict[str, Any]]
    network: dict[str, Any]
    links: list[dict[str, Any]]


def contents_of(workspace: Workspace, overview: Overview, evidence: str, progress: Progress) -> Contents:
    vault, repos, (status, standings) = workspace.vault, workspace.repos, overview
    since = {
        each.note.path: min(days)
        for each in standings.notes
        if (days := [cause.date for cause in each.causes(repos)])
    }
    run = status.last_run
    summary = {
        **status.as_json(),
        "vault": workspace.root.name,
        "date": vault.today.isoformat(),
        "past": bool(workspace.standpoint.past),
        "evidence": evidence,
        "causes": [
            {**commit_of(cause, repos), "notes": notes}
            for cause, notes in status.causes
            if evidence != "none"
        ],
        # The timer's own words, and those of a problem, may name folders of this machine.
        "last_run": run and {"date": run.date, "failed": run.failed},
        "problems": len(status.problems),
        "trend": [point._asdict() for point in read_trend(vault, standings, since)],
    }
    queue = queue_of(vault, repos, overview, evidence, progress)
    links = [each._asdict() for each in status.broken]
    return Contents(summary, queue, network_of(workspace, standings.notes, progress), links)
