"""The bases, the templates and the sample vault that come with the package."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def shipped_folder(name: Literal["bases", "templates", "vault-fixture"]) -> Path:
    """Inside the package when it came from a wheel, and at the top of the checkout when it is editable."""
    in_checkout = _PACKAGE.parent.parent
    is_editable = _PACKAGE.parent.name == "src" and (in_checkout / name).is_dir()
    return in_checkout / name if is_editable else _PACKAGE / "data" / name
