"""Replace and move files atomically, without overwriting an edit that lands meanwhile."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from stilltrue.changes.plan import Change, Move
from stilltrue.changes.scratch import Scratch, together
from stilltrue.changes.system import (
    exchange,
    is_open_for_writing,
    rename_to_free,
)
from stilltrue.errors import StilltrueError, TextError

CHANGED_MEANWHILE = (
    "it changed while stilltrue was running, or is being saved, so it was left alone. Run again"
)
_IS_MAC = sys.platform == "darwin"

_Step = TypeVar("_Step")
_Result = TypeVar("_Result")


class Draft(NamedTuple):
    """A change whose new bytes are on disk, in `file`. Once it is installed, the old ones are there."""

    change: Change
    target: Path
    file: Path


class FileReplacer:
    """Writes under `root`. Unfinished files wait in `scratch`, where no `git add -A` picks them up.

    Each method raises TextError, with the file as it was, if it cannot do its job.
    """

    def __init__(self, root: Path, scratch: Path) -> None:
        self._root, self.scratch = root, Scratch(root, scratch)
        self._installed: list[Draft] = []
        self._withdrawn: list[Draft] = []
        self._real_folders: dict[str, str] = {}
        self.scratch.sweep()

    def real_path(self, path: str) -> str:
        """The vault path of the file behind any symlinks."""
        folder, _, name = path.rpartition("/")
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(self._root / folder)
        file = f"{self._real_folders[folder]}/{name}"
        if name in ("", ".", "..") or Path(file).is_symlink():
            file = os.path.realpath(file)
        real = file.removeprefix(f"{self._root}/")
        if real == file or ".git" in real.lower().split("/"):
            raise TextError("it leads outside the vault, so it is not written. Move it into the vault")
        return real

    def target(self, path: str) -> Path:
        return self._root / self.real_path(path)

    def write(self, change: Change) -> None:
        self.install(self.prepare(change))

    def prepare(self, change: Change) -> Draft:
        """Do all that takes time or space. The file itself is not touched."""
        return self._flushed(self._draft(change))

    def prepare_each(self, changes: Iterable[Change]) -> list[Callable[[], Draft]]:
        """Each gives its draft, or raises. All are written first, so that they share a flush."""
        drafts: list[Draft | TextError] = []
        for change in changes:
            try:
                drafts.append(self._draft(change))
            except TextError as error:
                drafts.append(error)
        return together(self._flushed, drafts)

    def _draft(self, change: Change) -> Draft:
        with _explained():
            target = self.target(change.path)
            if change.old is None:
                target.parent.mkdir(parents=True, exist_ok=True)
            elif not target.stat().st_mode & 0o222 or not os.access(target, os.W_OK):
                raise TextError("it is read-only, so it was left alone. Make it writable, or exclude it")
            draft = Draft(change, target, self.scratch.new_file(target.parent))
        with _explained(draft.file):
            _fill(draft)
        return draft

    def _flushed(self, draft: Draft | TextError) -> Draft:
        if isinstance(draft, TextError):
            raise draft
        change, target, file = draft
        with _explained(file), file.open("rb", buffering=0) as opened:
            os.fsync(opened.fileno())
            if change.old is not None:
                self.scratch.displaced.add(file, target, change.old, change.new)
        return draft

    def install(self, draft: Draft) -> None:
        change, target, file = draft
        with _explained():
            if change.old is None:
                rename_to_free(file, target)
            elif target.read_bytes() != change.old:
                raise TextError(CHANGED_MEANWHILE)
            elif not exchange(file, target):
                file.replace(target)
            elif self._withdraw_if_edited(draft):
                raise TextError(CHANGED_MEANWHILE)
            else:
                self._installed.append(draft)

    def remove(self, path: str, data: bytes) -> None:
        """Take back a file that we created, if it still holds `data`."""
        with _explained():
            target = self.target(path)
            if target.read_bytes() != data:
                raise TextError(CHANGED_MEANWHILE)
            target.unlink()
            self.prune(path)

    def move(self, move: Move) -> None:
        with _explained():
            self.real_path(move.old), self.real_path(move.new)
            source, target = self._root / move.old, self._root / move.new
            if move.is_respelling and target.exists() and source.samefile(target):
                # This disk ignores case, so each folder on the way needs its own rename.
                spelled = self._root
                for old, new in zip(move.old.split("/"), move.new.split("/"), strict=True):
                    spelled = (spelled / old).rename(spelled / new)
                return
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                rename_to_free(source, target)
            finally:
                self.prune(move.old if target.exists() else move.new)

    def has_moved(self, move: Move) -> bool:
        if not move.is_respelling:
            return os.path.lexists(self._root / move.new) and not os.path.lexists(self._root / move.old)
        target = self._root / move.new
        steps = (target, *target.parents[: move.new.count("/")])
        return target.exists() and all(step.name in os.listdir(step.parent) for step in steps)  # noqa: PTH208

    def prune(self, path: str) -> None:
        """Remove the folders that `path` has left empty, as git does."""
        with suppress(OSError):
            for folder in Path(path).parents[:-1]:
                (self._root / folder).rmdir()

    def read(self, path: str) -> bytes | None:
        try:
            return (self._root / path).read_bytes()
        except OSError:
            return None

    def finish(self) -> list[str]:
        """Drop the old files. Returns the paths put back because an editor still had one open, and wrote."""
        restored = [draft.change.path for draft in self._installed if self._withdraw_if_edited(draft)]
        for draft in self._withdrawn:
            if draft.file.read_bytes() != draft.change.new:
                self.scratch.keep_beside(draft.file, draft.target)
        withdrawn = {draft.file for draft in self._withdrawn}
        self.scratch.sweep(
            unchanged={str(draft.file) for draft in self._installed if draft.file not in withdrawn}
        )
        self._installed.clear()
        self._withdrawn.clear()
        return restored

    def _withdraw_if_edited(self, draft: Draft) -> bool:
        change, target, file = draft
        if not is_open_for_writing(file) and file.read_bytes() == change.old:
            return False
        if exchange(file, target) and file.read_bytes() != change.new:
            exchange(file, target)  # saved again since, so that is the latest
        self._withdrawn.append(draft)
        return True


def attempt(path: str, action: Callable[[_Step], _Result], step: _Step, sequel: str = "") -> _Result:
    """For a step whose failure ends the job."""
    try:
        return action(step)
    except TextError as error:
        raise StilltrueError(f"{path}: {error}. {sequel}".rstrip()) from error


def _fill(draft: Draft) -> None:
    with draft.file.open("xb") as file:
        if draft.change.old is not None:
            owner = draft.target.stat()
            with suppress(PermissionError):
                os.fchown(file.fileno(), owner.st_uid, owner.st_gid)
            with suppress(PermissionError):  # a disk without modes
                shutil.copystat(draft.target, draft.file)
        file.write(draft.change.new)
        file.flush()
        os.utime(file.fileno())
        if draft.change.old is not None and _IS_MAC:
            from stilltrue.changes.macos import copy_metadata

            copy_metadata(draft.target, file.fileno())


@contextmanager
def _explained(unfinished: Path | None = None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if unfinished:
            unfinished.unlink(missing_ok=True)
        if isinstance(error, FileExistsError | FileNotFoundError):
            raise TextError(CHANGED_MEANWHILE) from error
        raise TextError(f"it could not be written: {error.strerror}. Fix that and run again") from error
