"""The timer's run. It is a process of its own, so that even a crash leaves a record."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

from stilltrue.errors import Problem, StilltrueError
from stilltrue.runs import TIMER, run_recorded
from stilltrue.wording import counted, printable

# launchd and cron have no limit of their own, and this leaves a record before systemd's hour is over.
MOST_SECONDS = 55 * 60


def run_timed(arguments: Sequence[str]) -> int:
    """The exit status, so that the scheduler sees a failure too."""
    return 0 if run_recorded(TIMER, lambda: _run(arguments)).succeeded else 2


def _run(arguments: Sequence[str]) -> str:
    reports = arguments[0] == "reconcile"
    done = _finished([*arguments, *(["--json"] if reports else [])])
    if not reports or "--json" in arguments:
        sys.stdout.write(done.stdout)
    sys.stderr.write(done.stderr)
    if done.returncode < 0:
        raise StilltrueError(f"It was killed by signal {-done.returncode}.")
    if done.returncode:
        complaint = " ".join(f"\n{done.stderr}".rpartition("\nError: ")[2].split())
        raise StilltrueError(complaint or f"It exited with status {done.returncode}.")
    if not reports:
        return "Done."
    run = json.loads(done.stdout)
    summary = _summary(run, pushes="--sync" in arguments)
    if "--json" not in arguments:  # for the scheduler's log
        print(*(printable(f"{Problem(**problem)}.") for problem in run["problems"]), summary, sep="\n")
    return summary


def _finished(arguments: Sequence[str]) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            [sys.executable, "-P", "-m", "stilltrue", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            timeout=MOST_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise StilltrueError(
            f"It was stopped after {MOST_SECONDS // 60} minutes. Run it by hand to see what it waits for: "
            "on a Mac, that may be your permission to read the vault's folder."
        ) from error


def _summary(run: dict[str, Any], pushes: bool) -> str:
    verdicts = Counter(ref["verdict"] for note in run["notes"] for ref in note["refs"])
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
    parts = [
        f"{counted(verdicts.total(), 'anchor')} in {counted(len(run['notes']), 'note')}: {counts or 'none'}"
    ]
    totals = {
        "stale note": sum(note["status"] == "stale" for note in run["notes"]),
        "problem": len(run["problems"]),
    }
    parts += [counted(count, what) for what, count in totals.items() if count]
    parts += [f"Wrote {counted(len(run['written']), 'file')}"] if run["written"] else []
    parts += [f"Committed {run['commit'][:7]}", *(["Pushed"] if pushes else [])] if run["commit"] else []
    return ". ".join(parts) + "."
