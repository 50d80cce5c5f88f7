"""Read the notes for the edit hook: `python -m` this, with a checkout, the vault and the repos."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stilltrue.claude.watchlist import Watchlist
from stilltrue.git.location import checkout_around
from stilltrue.paths import state_folder
from stilltrue.safe_files import PRIVATE, make_private_folder
from stilltrue.workspace import open_workspace


def warm(folder: Path, vault: Path, repos: Sequence[Path]) -> None:
    """One at a time on a machine. The next hook starts another in place of one that gave way."""
    make_private_folder(state_folder())
    with (
        suppress(Timeout),
        FileLock(state_folder() / "warmer.lock", timeout=0, mode=PRIVATE),
        open_workspace(vault, repos) as workspace,
    ):
        if checkout := checkout_around(folder):
            Watchlist(workspace, checkout).rewrite()


if __name__ == "__main__":
    os.nice(10)
    checkout, vault, *repos = map(Path, sys.argv[1:])
    warm(checkout, vault, repos)
