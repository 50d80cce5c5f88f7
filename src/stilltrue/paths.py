"""One spelling for a path that a person typed, so that it can be compared with git's and with our own."""

import os
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from stilltrue.safe_files import closed_to_others


def composed(text: str) -> str:
    """As Obsidian spells a path, and as every machine can agree on it."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """For comparing names as Obsidian does: in one Unicode form, one case and one kind of space."""
    return (
        text.lower() if text.isascii() else composed(text).lower().replace("\xa0", " ").replace("\u202f", " ")
    )


def folders_of(paths: Iterable[str]) -> set[str]:
    """Every folder that holds one of these, at any depth."""
    folders: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return folders


@lru_cache(maxsize=2**14)
def file_name(path: str) -> str:
    """The last part of a path, folded for comparison."""
    return folded(path.rpartition("/")[2])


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

    return closed_to_others(platformdirs.user_state_path("stilltrue"))
