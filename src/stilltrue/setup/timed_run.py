"""The timer's run. It is a process of its own, so that even a crash leaves a record."""

import re
import subprocess
import sys
from collections.abc import Sequence

from stilltrue.errors import StilltrueError
from stilltrue.runs import TIMER, run_recorded

_TOTALS = re.compile(r"^(?:\d|Wrote |Pushed)[^\t\n]*$", re.MULTILINE)  # a row about one note has tabs


def run_timed(arguments: Sequence[str]) -> int:
    """The exit status, so that the scheduler sees a failure too."""
    return 0 if run_recorded(TIMER, lambda: _run(arguments)).succeeded else 2


def _run(arguments: Sequence[str]) -> str:
    done = subprocess.run(
        [sys.executable, "-P", "-m", "stilltrue", *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    sys.stdout.write(done.stdout)
    sys.stderr.write(done.stderr)
    if done.returncode < 0:
        raise StilltrueError(f"It was killed by signal {-done.returncode}.")
    if done.returncode:
        complaint = " ".join(f"\n{done.stderr}".rpartition("\nError: ")[2].split())
        raise StilltrueError(complaint or f"It exited with status {done.returncode}.")
    return " ".join(_TOTALS.findall(done.stdout)) or "Done."
