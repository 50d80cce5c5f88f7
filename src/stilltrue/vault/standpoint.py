"""Where and when a vault is looked at. A workspace settles this once, for all that it runs."""

from datetime import date
from pathlib import Path
from typing import NamedTuple

from stilltrue.git.checkout import Checkout


class Standpoint(NamedTuple):
    checkout: Checkout | None  # the one that holds the vault
    today: date
    here: Path  # the folder from which a person's relative paths are meant

    @classmethod
    def present(cls, root: Path) -> "Standpoint":
        try:
            here = Path.cwd()
        except OSError:  # deleted, as an agent's worktree may be
            here = root
        return cls(Checkout.around(root), date.today(), here)
