"""Start a process that outlives the hook."""

import os
import sys
from pathlib import Path


def start_detached(module: str, *folders: Path) -> None:
    """`module` is one of this package's."""
    import subprocess

    # Claude Code would wait for any pipe of ours that the run held open.
    subprocess.Popen(
        [sys.executable, "-P", "-m", f"stilltrue.claude.{module}", *folders],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=os.sep,
        start_new_session=True,
    )
