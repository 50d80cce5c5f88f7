"""Look at the whole vault. It writes nothing."""

from typing import NamedTuple

from stilltrue.overview.standing import Standings, read_standings
from stilltrue.overview.status import Status, read_status
from stilltrue.progress import Progress, no_progress
from stilltrue.workspace import Workspace


class Overview(NamedTuple):
    status: Status
    standings: Standings


def look_over(workspace: Workspace, progress: Progress = no_progress) -> Overview:
    standings = read_standings(workspace.vault, workspace.repos, progress)
    return Overview(read_status(workspace.vault, workspace.repos, standings), standings)
