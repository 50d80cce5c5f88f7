"""Look at the whole vault. It writes nothing."""

from typing import NamedTuple

from stilltrue.overview.standing import Standings, read_standings
from stilltrue.overview.status import Status, read_status
from stilltrue.progress import Progress, no_progress
from stilltrue.reader.due import UNREAD, Chooser
from stilltrue.reader.readings import Readings
from stilltrue.reader.subjects import subjects_of
from stilltrue.workspace import Workspace


class Overview(NamedTuple):
    status: Status
    standings: Standings


class Unread(NamedTuple):
    """How many living notes wait for this machine's reader."""

    unread: int  # never read
    due: int  # those, and the ones whose code has changed since


def count_unread(workspace: Workspace, progress: Progress = no_progress) -> Unread:
    vault = workspace.vault
    subjects = [each for each in subjects_of(vault, workspace.repos, [], progress) if each.repos]
    due = Chooser(vault, Readings(vault.root), subjects).due(subjects, again=False, progress=progress)
    return Unread(sum(each.why == UNREAD for each in due), len(due))


def look_over(
    workspace: Workspace, progress: Progress = no_progress, every_mention: bool = False
) -> Overview:
    standings = read_standings(workspace.vault, workspace.repos, progress, every_mention)
    return Overview(read_status(workspace.vault, workspace.repos, standings), standings)
