"""Keep track of the files that our drafts have displaced, so that a late save into one is still found."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.changes.system import link_name


class Displaced(NamedTuple):
    file: str  # where the old file lies
    note: str  # where it came from
    digests: list[str]  # of the note's old and new bytes, which need no saving
    since: float

    def late_saves(self) -> list[Path]:
        """Return its file if a program has written something else into it."""
        saved = []
        for file in (Path(self.file), link_name(Path(self.file))):
            with suppress(FileNotFoundError):
                # A run that was killed just after making the link has left the note itself here.
                is_note = Path(self.note).exists() and file.samefile(self.note)
                if not is_note and digest(file.read_bytes()) not in self.digests:
                    saved.append(file)
        return saved


class DisplacedFiles:
    """A list on disk, one JSON row a file. A row is added before its swap, so it outlasts a kill."""

    def __init__(self, folder: Path) -> None:
        self._list = folder / "displaced.jsonl"

    def add(self, file: Path, note: Path, old: bytes, new: bytes) -> None:
        row = Displaced(str(file), str(note), [digest(old), digest(new)], time.time())
        with self._list.open("a", encoding="ascii") as rows:
            rows.write("\n" + json.dumps(row))

    def read(self) -> list[Displaced]:
        rows = []
        for line in self._list.read_bytes().splitlines() if self._list.exists() else ():
            with suppress(ValueError, TypeError):  # cut short by a kill, before its swap
                rows.append(Displaced(*json.loads(line)))
        return rows

    def keep_only(self, rows: list[Displaced]) -> None:
        if not rows:
            self._list.unlink(missing_ok=True)
            return
        draft = self._list.with_suffix(".new")
        draft.write_text("\n".join(map(json.dumps, rows)), encoding="ascii")
        draft.replace(self._list)
