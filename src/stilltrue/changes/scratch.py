"""The folder that holds a run's drafts and the old files that they displace."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

from stilltrue.changes.displaced import Displaced, DisplacedFiles
from stilltrue.changes.system import (
    can_rename_between,
    can_see_writers,
    is_open_for_writing,
    link_name,
    rename_to_free,
)
from stilltrue.errors import StilltrueError

_SCRATCH_SUFFIX = ".stilltrue-tmp"
_FILES_AT_ONCE = 16
_WATCH_SECONDS = 24 * 3600

_Step = TypeVar("_Step")
_Result = TypeVar("_Result")


class Scratch:
    """Names the scratch files for the vault at `root`, and clears them away without losing a save."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root, self._folder = root, folder
        self._numbers = count(time.time_ns())  # unlike those of the files that earlier runs have kept
        self._near_scratch: dict[Path, bool] = {}
        self.displaced = DisplacedFiles(folder)
        self.second_versions: list[str] = []  # kept beside their notes, where a save crossed ours

    def check_room(self) -> None:
        """Name a full disk now, before git or a temporary file fails with a message that hides it."""
        probe = self._folder / f".probe{_SCRATCH_SUFFIX}"
        try:
            probe.write_bytes(b"\0")
        except OSError as error:
            raise StilltrueError(
                f"Nothing can be written to {self._folder}: {error.strerror}. Fix that and run again."
            ) from error
        finally:
            probe.unlink(missing_ok=True)

    def keep_beside(self, file: Path, note: Path) -> None:
        """Move a second version of a note into the vault, under a free name beside it."""
        for number in count(1):
            beside = note.with_stem(f"{note.stem[:150]} (saved during a run {number})")
            beside.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                rename_to_free(file, beside)
                self.second_versions.append(beside.relative_to(self._root).as_posix())
                return

    def new_file(self, folder: Path) -> Path:
        """Return a free name from which a draft can pass into `folder` in one step."""
        file = self._folder / f".{next(self._numbers)}{_SCRATCH_SUFFIX}"
        if folder not in self._near_scratch:
            self._near_scratch[folder] = can_rename_between(self._folder, folder)
        if self._near_scratch[folder]:
            return file
        file.symlink_to(folder / file.name)  # so that a sweep finds it
        return folder / file.name

    def sweep(self, unchanged: Collection[str] = ()) -> None:
        """Delete our scratch files, after rescuing each save that has landed in a displaced one.

        The files in `unchanged` were examined just now. Where that shows them closed, they are done with.
        """
        closed = unchanged if unchanged and can_see_writers(self._folder) else ()
        rows = (row for row in self.displaced.read() if row.file not in closed)
        displaced = [row for row in rows if Path(row.note).is_relative_to(self._root)]
        watched = [row for row in displaced if self._may_yet_be_written(row)]
        for row in displaced:
            for file in row.late_saves():
                self.keep_beside(file, Path(row.note))
        leftovers = set(self._folder.glob(f".*{_SCRATCH_SUFFIX}")) - {Path(row.file) for row in watched}
        for result in together(_discard, list(leftovers)):
            result()
        if watched != displaced or not watched:
            self.displaced.keep_only(watched)

    def _may_yet_be_written(self, displaced: Displaced) -> bool:
        """Say whether to keep the file for later runs to examine. One that lies beside its note never is."""
        file = Path(displaced.file)
        if file.parent != self._folder or not file.exists():
            return False
        if can_see_writers(self._folder):
            return is_open_for_writing(file)
        return abs(time.time() - displaced.since) < _WATCH_SECONDS


def _discard(leftover: Path) -> None:
    if leftover.is_symlink() and leftover.readlink().name == leftover.name:
        leftover.readlink().unlink(missing_ok=True)
        link_name(leftover.readlink()).unlink(missing_ok=True)
    leftover.unlink(missing_ok=True)


def together(action: Callable[[_Step], _Result], steps: list[_Step]) -> list[Callable[[], _Result]]:
    """Run steps that wait for the disk in threads. Each callable gives its result, or raises."""
    from concurrent.futures import ThreadPoolExecutor

    threads = ThreadPoolExecutor(_FILES_AT_ONCE)
    try:
        results = [threads.submit(action, step).result for step in steps]
        threads.shutdown()
    finally:
        threads.shutdown(cancel_futures=True)
    return [*results]
