"""The vectors of passages, kept by their text. Making them takes minutes, so they outlive an upgrade."""

import sqlite3
import time
import zlib
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

from stilltrue.cache import cache_folder
from stilltrue.database import delete_database, open_database

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, used INTEGER, checksum INTEGER, vector BLOB);
"""
_WEEK_SECONDS = 7 * 24 * 3600
_KEPT_WEEKS = 12


class Vectors:
    """One file a model, shared by all vaults. If it is busy, full or damaged, work is done again."""

    def __init__(self, model: str) -> None:
        self._file = cache_folder() / "vectors" / f"{model}.sqlite"
        self._week = int(time.time() // _WEEK_SECONDS)

    def read(self, keys: Collection[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}

        def read(database: sqlite3.Connection) -> None:
            aged = []
            query = "SELECT key, used, checksum, CAST(vector AS BLOB) FROM vectors"
            for key, used, checksum, vector in database.execute(query):
                if key in keys and checksum == _checksum(key, vector or b""):
                    found[key] = vector
                    aged += [(self._week, key)] * (used != self._week)
            if aged:
                database.executemany("UPDATE vectors SET used = ? WHERE key = ?", aged)
                database.execute("DELETE FROM vectors WHERE used < ?", (self._week - _KEPT_WEEKS,))

        _use(self._file, read)
        return found

    def add(self, vectors: dict[str, bytes]) -> None:
        rows = [(key, self._week, _checksum(key, vector), vector) for key, vector in vectors.items()]
        _use(self._file, lambda database: database.executemany("REPLACE INTO vectors VALUES (?,?,?,?)", rows))


def _checksum(key: str, vector: bytes) -> int:
    return zlib.crc32(vector, zlib.crc32(key.encode()))


def _use(file: Path, action: Callable[[sqlite3.Connection], object]) -> None:
    try:
        with closing(open_database(file, _SCHEMA)) as database, database:
            action(database)
    except (OSError, sqlite3.OperationalError):
        pass
    except sqlite3.DatabaseError:
        delete_database(file)
