"""Replace files atomically, without overwriting an edit that lands meanwhile."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from stilltrue.changes.plan import Change
from stilltrue.errors import TextError

CHANGED_MEANWHILE = "it changed while stilltrue was running, so it was left alone. Run again"
_SCRATCH_SUFFIX = ".stilltrue-tmp"


class _Displaced(NamedTuple):
    change: Change
    target: Path
    old_file: Path


class FileReplacer:
    """Writes under `root`. Unfinished files wait in `scratch`, where no `git add -A` picks them up."""

    def __init__(self, root: Path, scratch: Path) -> None:
        self._root, self._scratch = root, scratch
        self._displaced: list[_Displaced] = []
        self._count = 0
        for leftover in scratch.glob(f".*{_SCRATCH_SUFFIX}"):
            leftover.unlink(missing_ok=True)

    def target(self, path: str) -> Path:
        """The real file behind a vault path, or TextError if that is outside the vault."""
        target = Path(os.path.realpath(self._root / path))
        if not target.is_relative_to(self._root) or ".git" in target.relative_to(self._root).parts:
            raise TextError("it leads outside the vault, so it is not written. Move it into the vault")
        return target

    def write(self, change: Change) -> None:
        """Raises TextError, with the file as it was, if the change cannot be made."""
        target = self.target(change.path)
        try:
            if change.old is None:
                self._create(target, change.new)
            else:
                self._replace(target, change)
        except (FileExistsError, FileNotFoundError) as error:
            raise TextError(CHANGED_MEANWHILE) from error
        except OSError as error:
            raise TextError(f"it could not be written: {error.strerror}. Fix that and run again") from error

    def _create(self, target: Path, data: bytes) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = self._draft(target, data, None)
        try:
            os.link(draft, target)  # unlike a rename, never overwrites
        except OSError as error:
            if os.path.lexists(target):
                raise FileExistsError from error
            draft.rename(target)  # a file system without hard links
        finally:
            draft.unlink(missing_ok=True)

    def _replace(self, target: Path, change: Change) -> None:
        status = target.stat()
        if not status.st_mode & 0o222 or not os.access(target, os.W_OK):
            raise TextError("it is read-only, so it was left alone. Make it writable, or exclude it")
        draft = self._draft(target, change.new, status)
        try:
            if target.read_bytes() != change.old:
                raise TextError(CHANGED_MEANWHILE)
            if not _exchange(draft, target):
                draft.replace(target)
                return
        except (OSError, TextError):
            draft.unlink(missing_ok=True)
            raise
        displaced = _Displaced(change, target, draft)
        if _put_back_if_edited(displaced):
            raise TextError(CHANGED_MEANWHILE)
        self._displaced.append(displaced)

    def _draft(self, target: Path, data: bytes, like: os.stat_result | None) -> Path:
        same_disk = self._scratch.stat().st_dev == target.parent.stat().st_dev
        self._count += 1
        draft = (self._scratch if same_disk else target.parent) / f".{self._count}{_SCRATCH_SUFFIX}"
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                if like:
                    with suppress(PermissionError):
                        os.fchown(file.fileno(), like.st_uid, like.st_gid)
                    os.fchmod(file.fileno(), stat.S_IMODE(like.st_mode))
                os.fsync(file.fileno())
        except OSError:
            draft.unlink(missing_ok=True)
            raise
        return draft

    def finish(self) -> list[str]:
        """Drop the old files. Returns the paths put back because an editor still had one open, and wrote."""
        restored = [old.change.path for old in self._displaced if _put_back_if_edited(old)]
        for old in self._displaced:
            old.old_file.unlink(missing_ok=True)
        self._displaced.clear()
        return restored


def _put_back_if_edited(displaced: _Displaced) -> bool:
    change, target, old_file = displaced
    if old_file.read_bytes() == change.old:
        return False
    if _exchange(old_file, target) and old_file.read_bytes() != change.new:
        # Saved again since, so that is the latest; the other version stays beside it.
        _exchange(old_file, target)
        old_file.rename(target.with_stem(f"{target.stem} (edited during a stilltrue run {os.getpid()})"))
    old_file.unlink(missing_ok=True)
    return True


def _exchange(first: Path, second: Path) -> bool:
    """Swap two files in one step, so that the old one can be examined afterwards. False if unsupported."""
    swap = _system_swap()
    return swap is not None and swap(bytes(first), bytes(second)) == 0


@cache
def _system_swap() -> Callable[[bytes, bytes], int] | None:
    import ctypes

    current_folder, swap_flag = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux and RENAME_SWAP on macOS
    libc = ctypes.CDLL(None)
    if sys.platform == "darwin" and hasattr(libc, "renamex_np"):
        return lambda first, second: libc.renamex_np(first, second, swap_flag)
    if hasattr(libc, "renameat2"):
        return lambda first, second: libc.renameat2(current_folder, first, current_folder, second, swap_flag)
    return None
