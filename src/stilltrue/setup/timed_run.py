"""The timer's run. It is a process of its own, so that even a crash leaves a record."""

import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from stilltrue.config import read_machine_config
from stilltrue.errors import Problem, StilltrueError
from stilltrue.runs import TIMER, run_recorded
from stilltrue.wording import counted, printable

# launchd and cron have no limit of their own, and this leaves a record before systemd's hour is over.
MOST_SECONDS = 55 * 60
_STORING_SECONDS = 120


def run_timed(arguments: Sequence[str]) -> int:
    """The exit status, so that the scheduler sees a failure too."""
    return 0 if run_recorded(TIMER, lambda: _run(arguments)).succeeded else 2


def _run(arguments: Sequence[str]) -> str:
    deadline = time.monotonic() + MOST_SECONDS
    if arguments[0] != "reconcile":
        _output(arguments, deadline, echoes=True)
        return "Done."
    is_json = "--json" in arguments
    run = json.loads(_output([*arguments, "--unattended", "--json"], deadline, echoes=is_json))
    if branch := run.get("feature_branch"):
        summary = (
            f"Nothing ran, as the vault is in a code repo that has {branch} checked out. "
            "The timer writes only on the default branch. Run `stilltrue reconcile` to mark the notes here."
        )
        if not is_json:
            print(printable(summary))
        return summary
    summary = _summary(run, pushes="--sync" in arguments)
    if not is_json:  # for the scheduler's log
        print(*(printable(f"{Problem(**problem)}.") for problem in run["problems"]), summary, sep="\n")
    if not read_machine_config().reader or "--dry-run" in arguments:
        return summary
    try:
        read = _read(arguments, deadline)
    except StilltrueError as error:
        raise StilltrueError(f"The vault was reconciled, but `read` failed: {error}") from error
    if not is_json:
        print(read)
    return f"{summary} {read}"


def _read(reconciling: Sequence[str], deadline: float) -> str:
    """Have the reader read the same vault in the same way, and stop early enough to store what it found."""
    # Of `reconcile`'s flags, `read` lacks only `--backend`.
    flags = [
        word for before, word in pairwise(reconciling) if "--backend" not in (before, word.partition("=")[0])
    ]
    seconds = deadline - time.monotonic() - _STORING_SECONDS
    seconds -= min(read_machine_config().reader_seconds, seconds / 2)
    run = json.loads(_output(["read", *flags, f"--minutes={max(0, seconds) / 60:.1f}", "--json"], deadline))
    cost = f" for ${run['cost']:.2f}" if run["cost"] else ""
    failed = f", and failed on {len(run['failed']):,}" if run["failed"] else ""
    found = f"Found {counted(run['found'], 'doubt')}; {len(run['due']):,} still due."
    return f"Read {counted(len(run['read']), 'note')}{cost}{failed}. {found}"


def _output(arguments: Sequence[str], deadline: float, echoes: bool = False) -> str:
    """Run stilltrue, and return its output or raise its error."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "stilltrue", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            timeout=max(0, deadline - time.monotonic()),
        )
    except subprocess.TimeoutExpired as error:
        raise StilltrueError(
            f"It was stopped after {MOST_SECONDS // 60} minutes. Run it by hand to see what it waits for: "
            "on a Mac, that may be your permission to read the vault's folder."
        ) from error
    sys.stdout.write(done.stdout if echoes else "")
    sys.stderr.write(done.stderr)
    if done.returncode < 0:
        raise StilltrueError(f"It was killed by signal {-done.returncode}.")
    if done.returncode:
        complaint = " ".join(f"\n{done.stderr}".rpartition("\nError: ")[2].split())
        raise StilltrueError(complaint or f"It exited with status {done.returncode}.")
    return done.stdout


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
