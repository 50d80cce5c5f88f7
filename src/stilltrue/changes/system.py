"""What the system offers for replacing a file without losing an edit."""

import errno
import fcntl
import os
import signal
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

_SWAP = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS
_EXCLUSIVE = 4 if sys.platform == "darwin" else 1  # RENAME_EXCL, RENAME_NOREPLACE
_CURRENT_FOLDER = -100  # AT_FDCWD


def exchange(first: Path, second: Path) -> bool:
    """Swap two files, so that the old one can be examined afterwards. False if the disk has no way to.

    The name `second` leads to a whole file throughout.
    """
    if _rename(first, second, _SWAP):
        return True
    link = link_name(first)
    try:
        link.hardlink_to(second)
    except OSError:
        return False
    first.replace(second)
    link.replace(first)
    return True


def link_name(file: Path) -> Path:
    """Return the name that holds the other file during an `exchange` that takes several steps."""
    return file.with_name(f".link{file.name}")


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


def is_open_for_writing(file: Path) -> bool:
    """Say whether a program may still write into the file. Only Linux can tell, by refusing a read lease."""
    if sys.platform != "linux":
        return False
    with file.open("rb", buffering=0) as opened:
        try:
            fcntl.fcntl(opened, fcntl.F_SETSIG, signal.SIGURG)  # the default for a broken lease would kill us
            fcntl.fcntl(opened, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return error.errno == errno.EAGAIN and _grants_leases(file.parent)
    return False


def can_see_writers(folder: Path) -> bool:
    """Say whether `is_open_for_writing` works for the files in this folder."""
    return sys.platform == "linux" and _grants_leases(folder)


@cache
def _grants_leases(folder: Path) -> bool:
    """A network disk may refuse every lease."""
    probe = folder / ".lease.stilltrue-tmp"
    try:
        probe.touch()
        with probe.open("rb", buffering=0) as opened:
            fcntl.fcntl(opened, getattr(fcntl, "F_SETLEASE", -1), fcntl.F_RDLCK)
    except OSError:
        return False
    finally:
        probe.unlink(missing_ok=True)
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
