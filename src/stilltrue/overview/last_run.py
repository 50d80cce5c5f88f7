"""When stilltrue last worked on a vault."""

from datetime import datetime
from typing import NamedTuple

from stilltrue.runs import TIMER, last_run
from stilltrue.vault.vault import Vault

_OURS = "stilltrue: "


class Run(NamedTuple):
    date: str
    summary: str
    commit: str | None  # None for a run of this machine's timer
    failed: bool = False


def latest_run(vault: Vault) -> Run | None:
    """A run that changes nothing makes no commit, and so is known only if this machine's timer made it."""
    checkout, commit = vault.checkout, None
    if checkout and checkout.head():
        commit = next(checkout.log("-1", f"--grep=^{_OURS}", "--basic-regexp", checkout.tip), None)
    if commit is None:
        return None
    timed = None if vault.standpoint.past else last_run(TIMER)
    if timed and timed.succeeded is not None and timed.started > commit.time:
        day = datetime.fromtimestamp(timed.started).date().isoformat()
        return Run(day, timed.summary, None, not timed.succeeded)
    return Run(commit.day, commit.subject.removeprefix(_OURS), commit.id)
