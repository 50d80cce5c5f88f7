"""Where and when a vault is looked at. A workspace settles this once, for all that it runs."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from stilltrue.git.checkout import Checkout
from stilltrue.git.past import Past


class Standpoint(NamedTuple):
    checkout: Checkout | None  # the one that holds the vault
    now: datetime
    here: Path  # the folder from which a person's relative paths are meant
    past: Past | None = None  # with it, the files are those of the checkout's `tip`

    @classmethod
    def present(cls, root: Path) -> "Standpoint":
        try:
            here = Path.cwd()
        except OSError:  # deleted, as an agent's worktree may be
            here = root
        return cls(Checkout.around(root), datetime.now(), here)
