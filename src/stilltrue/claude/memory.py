"""What the hooks remember of a session. They may run side by side, so each fact is one empty file."""

import re
import time
from contextlib import suppress
from pathlib import Path

from stilltrue.paths import state_folder
from stilltrue.safe_files import PRIVATE, make_private_folder

_REMEMBERED_SECONDS = 30 * 24 * 3600


class Memory:
    """Where nothing can be kept, everything is told again."""

    def __init__(self, listener: str) -> None:
        name = re.sub(r"[^a-zA-Z0-9-]", "_", listener)[-200:]
        self._folder = state_folder() / "told" / name if name else None

    def _file(self, fact: str) -> Path | None:
        from stilltrue.cache import digest

        return self._folder and self._folder / digest(fact, digits=16)

    def has_told(self, fact: str) -> bool:
        return bool((file := self._file(fact)) and file.exists())

    def claim(self, fact: str) -> bool:
        """False if another hook was first."""
        try:
            if file := self._file(fact):
                _touch(file, exist_ok=False)
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def look(self) -> float | None:
        """Note that the files are being looked at now, and say when they last were."""
        last = None
        if self._folder:
            with suppress(OSError):
                last = (self._folder / "looked").stat().st_mtime
            with suppress(OSError):
                _touch(self._folder / "looked", exist_ok=True)
        return last

    def forget(self) -> None:
        if self._folder:
            _remove(self._folder)


def _touch(file: Path, exist_ok: bool) -> None:
    if not file.parent.is_dir():
        with suppress(OSError):
            make_private_folder(file.parent)
            for session in file.parent.parent.iterdir():
                if time.time() - session.stat().st_mtime > _REMEMBERED_SECONDS:
                    _remove(session)
    file.touch(PRIVATE, exist_ok)


def _remove(folder: Path) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
