"""At the end of a session: start a run that outlives Claude Code, which waits for us only a moment."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from stilltrue.claude.detached import start_detached
from stilltrue.claude.event import Event
from stilltrue.config import expanded, find_vault
from stilltrue.runs import LastRun, record

SESSION_END = "session-end"


def detach(read: Callable[[], Event], vault: Path | None, repos: Sequence[Path]) -> LastRun:
    """The detached run keeps its own record, so only a failure to start it is recorded here."""
    try:
        folders = [read().cwd, find_vault(vault), *(expanded(folder).absolute() for folder in repos)]
        start_detached("settled_run", *folders)
    except Exception as error:  # whatever it is, a hook must not fail
        record(SESSION_END, failure := LastRun(time.time(), False, str(error)))
        return failure
    return LastRun(time.time(), None, "")
