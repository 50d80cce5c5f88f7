"""One spelling for a path that a person typed, so that it can be compared with git's and with our own."""

import os
import unicodedata
from contextlib import suppress
from pathlib import Path


def real_path(path: Path | str) -> Path:
    """With links followed, and spelled as the disk does: a Mac's takes any case and Unicode form."""
    anchor, *names = Path(os.path.realpath(path)).parts
    real = Path(anchor)
    for name in names:
        real /= _as_listed(real, name)
    return real


def _as_listed(folder: Path, name: str) -> str:
    # Most names need no listing: this disk tells their case apart, or lacks them.
    spellings = (name, name.swapcase()) if name.isascii() else (name,)
    is_loose = all(os.path.lexists(folder / spelling) for spelling in spellings)
    with suppress(OSError):
        if is_loose and name not in (names := os.listdir(folder)):  # noqa: PTH208
            return next((each for each in names if _key(each) == _key(name)), name)
    return name


def _key(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def state_folder() -> Path:
    """For what this machine must remember, unlike a cache."""
    import platformdirs

    return platformdirs.user_state_path("stilltrue")
