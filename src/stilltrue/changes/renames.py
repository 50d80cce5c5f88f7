"""The two renames that cannot lose a file: one that swaps, and one that never overwrites."""

import errno
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

_SWAP = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS
_EXCLUSIVE = 4 if sys.platform == "darwin" else 1  # RENAME_EXCL, RENAME_NOREPLACE
_CURRENT_FOLDER = -100  # AT_FDCWD


def exchange(first: Path, second: Path) -> bool:
    """Swap two files in one step, so that the old one can be examined afterwards. False if it cannot be."""
    return _rename(first, second, _SWAP)


def rename_to_free(source: Path, target: Path) -> None:
    """Raises FileExistsError rather than overwrite."""
    if _rename(source, target, _EXCLUSIVE):
        return
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    source.rename(target)


def can_rename_between(first: Path, second: Path) -> bool:
    """Whether a file can pass in one step from one of these folders to the other."""
    if first.stat().st_dev != second.stat().st_dev:
        return False
    try:
        # Two mounts of one disk differ only in this: the kernel says so before it looks for the file.
        (first / ".stilltrue-absent").rename(second / ".stilltrue-absent")
    except OSError as error:
        return error.errno != errno.EXDEV
    return True


def _rename(first: Path, second: Path, flag: int) -> bool:
    rename = _system_rename()
    return rename is not None and rename(bytes(first), bytes(second), flag) == 0


@cache
def _system_rename() -> Callable[[bytes, bytes, int], int] | None:
    import ctypes

    libc = ctypes.CDLL(None)
    if hasattr(libc, "renamex_np"):
        return libc.renamex_np
    if hasattr(libc, "renameat2"):
        return lambda old, new, flag: libc.renameat2(_CURRENT_FOLDER, old, _CURRENT_FOLDER, new, flag)
    return None
