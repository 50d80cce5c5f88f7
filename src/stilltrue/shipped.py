"""The bases, the templates and the sample vault that come with the package."""

from pathlib import Path
from typing import Literal

from stilltrue.errors import StilltrueError

_PACKAGE = Path(__file__).resolve().parent


def shipped_folder(name: Literal["bases", "templates", "vault-fixture"]) -> Path:
    """Inside the package when it came from a wheel, and at the top of the checkout when it is editable."""
    for folder in (_PACKAGE / "data" / name, _PACKAGE.parent.parent / name):
        if folder.is_dir():
            return folder
    raise StilltrueError(f"The folder `{name}` is missing from {_PACKAGE}. Install stilltrue again.")
