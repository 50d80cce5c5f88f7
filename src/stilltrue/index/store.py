"""SQLite databases that follow the notes on disk, and that cannot be seen damaged or half written.

A database is read whole, checked against the checksum at its end, used in memory and replaced by a rename.
SQLite's own checks miss damage inside a row, and this way needs no lock either.
"""

import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from stilltrue.cache import cache_folder, digest, revision
from stilltrue.database import open_database
from stilltrue.errors import StilltrueError
from stilltrue.safe_files import replace_file
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

_ABANDONED_SECONDS = 30 * 24 * 3600
_CHECKSUM_BYTES = 4
OTHER_SQLITE = "Install stilltrue with another Python, as `uv tool install --managed-python` does."
_FILES = "CREATE TABLE files (id INTEGER PRIMARY KEY, path BLOB, stamp TEXT, content TEXT);"


class Part(NamedTuple):
    """One database. They are apart so that a question pays only for what it reads."""

    name: str
    schema: str
    forget: tuple[str, ...]  # statements that take a file's id
    add: Callable[[sqlite3.Connection, int, Note], None]


def stored(text: str) -> bytes:
    """File names and YAML escapes can hold what SQLite refuses as text."""
    return text.encode(errors="surrogatepass")


def restored(data: bytes) -> str:
    return data.decode(errors="surrogatepass")


class Store:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self.stamps = vault.storage.stamps(vault.managed_paths)  # taken before any file is read
        self._notes: dict[str, Note] = {}

    def note(self, path: str) -> Note:
        # Not the vault's own copy, which may have been read before the stamp was taken.
        if path not in self._notes:
            found = self._vault.note_bytes(path)
            if isinstance(found, bytes):
                self._notes[path] = self._vault.parsed(path, found)
            else:
                self._notes[path], self.stamps[path] = found, ""
        return self._notes[path]

    def open(self, part: Part) -> sqlite3.Connection:
        root = str(self._vault.root)
        file = cache_folder() / "graph" / f"{digest(self._vault.storage.name, digits=16)}-{part.name}.sqlite"
        seal = stored(f"{root} {part.name} {revision()} {sqlite3.sqlite_version}")
        database = open_database(None)
        is_kept = _can_keep(database)
        if image := is_kept and _load(file, seal):
            database.deserialize(image)
        else:
            _create(database, _FILES + part.schema)
        with database:
            self._refresh(database, part)
        if is_kept and database.total_changes:
            _save(file, seal, database.serialize())
        return database

    def _refresh(self, database: sqlite3.Connection, part: Part) -> None:
        known = {
            restored(row[0]): row for row in database.execute("SELECT path, id, stamp, content FROM files")
        }

        def forget(number: int) -> None:
            for statement in (*part.forget, "DELETE FROM files WHERE id = ?"):
                database.execute(statement, (number,))

        for path in known.keys() - self.stamps.keys():
            forget(known[path][1])
        for path, stamp in self.stamps.items():
            row = known.get(path)
            if row and stamp and row[2] == stamp:
                continue
            if row and row[3] and row[3] == self._content(path):
                if row[2] != self.stamps[path]:
                    database.execute("UPDATE files SET stamp = ? WHERE id = ?", (self.stamps[path], row[1]))
                continue
            if row:
                forget(row[1])
            note = self.note(path)
            values = (stored(path), self.stamps[path], self._content(path))
            added = database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?)", values)
            part.add(database, added.lastrowid or 0, note)

    def _content(self, path: str) -> str:
        """The digest of its bytes, or "" where they cannot be had."""
        found = self._notes.get(path) or self._vault.note_bytes(path)
        data = found if isinstance(found, bytes) else found.data
        return digest(data) if data else ""


def check_sqlite(part: Part) -> bool:
    """Whether this Python's SQLite can keep the database between runs. Raises if it cannot even make it."""
    with closing(open_database(None)) as database:
        _create(database, part.schema)
        return _can_keep(database)


def _can_keep(database: sqlite3.Connection) -> bool:
    return hasattr(database, "serialize") and hasattr(database, "deserialize")


def _create(database: sqlite3.Connection, schema: str) -> None:
    try:
        database.executescript(schema)
    except sqlite3.OperationalError as error:
        raise StilltrueError(
            f"Search needs SQLite with FTS5, and this Python's says: {error}. {OTHER_SQLITE}"
        ) from error


def _checksum(seal: bytes, image: bytes | memoryview) -> bytes:
    return zlib.crc32(image, zlib.crc32(seal)).to_bytes(_CHECKSUM_BYTES)


def _load(file: Path, seal: bytes) -> memoryview | None:
    try:
        data = memoryview(file.read_bytes())
    except OSError:
        return None
    image = data[:-_CHECKSUM_BYTES]
    return image if data[-_CHECKSUM_BYTES:] == _checksum(seal, image) else None


def _save(file: Path, seal: bytes, image: bytes) -> None:
    with suppress(OSError):  # full or read-only: the next run does the work again
        replace_file(file, image, _checksum(seal, image), private=True)
        _sweep(file.parent)


def _sweep(folder: Path) -> None:
    """Remove the drafts of killed runs, and the databases of vaults that are no longer used."""
    now = time.time()
    for file in folder.iterdir():
        if now - file.stat().st_mtime > (3600 if file.suffix == ".tmp" else _ABANDONED_SECONDS):
            file.unlink()
