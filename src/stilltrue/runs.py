"""When each hook, the MCP server and the timer last ran on this machine, and how that ended."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stilltrue.errors import StilltrueError
from stilltrue.paths import state_folder
from stilltrue.safe_files import replace_file

TIMER, MCP = "timer", "mcp"
_MOST_CHARACTERS = 600


class LastRun(NamedTuple):
    started: float
    succeeded: bool | None  # None while it runs, and for ever if it was killed
    summary: str


def last_run(name: str) -> LastRun | None:
    try:
        started, succeeded, summary = json.loads(_file(name).read_bytes())
        return LastRun(float(started), succeeded, str(summary))
    except (OSError, ValueError, TypeError):
        return None


def record(name: str, run: LastRun) -> None:
    """A record that cannot be kept must not stop the run."""
    text = json.dumps(run._replace(summary=run.summary[:_MOST_CHARACTERS]))
    with suppress(OSError):
        replace_file(_file(name), text.encode(), private=True)


def run_recorded(name: str, job: Callable[[], str]) -> LastRun:
    """Do a job that returns its summary. Whatever it raises goes into the record, and no further."""
    run = LastRun(time.time(), None, "")
    record(name, run)
    try:
        run = run._replace(succeeded=True, summary=job())
    except (StilltrueError, OSError) as error:
        run = run._replace(succeeded=False, summary=str(error))
    except Exception as error:
        run = run._replace(succeeded=False, summary=f"stilltrue has a bug: {error!r}. Please report it.")
    record(name, run)
    return run


def forget(*names: str) -> None:
    for name in names:
        _file(name).unlink(missing_ok=True)


def _file(name: str) -> Path:
    return state_folder() / "runs" / f"{name}.json"
