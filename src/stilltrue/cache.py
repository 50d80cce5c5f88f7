"""Results remembered by the content that they came from. It may be deleted or damaged at any time."""

import hashlib
import marshal
import os
import sqlite3
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

from stilltrue.database import DatabaseProcess, delete_database, open_database
from stilltrue.forking import is_forked
from stilltrue.safe_files import closed_to_others

T = TypeVar("T")
_Database = sqlite3.Connection | DatabaseProcess

_MAX_BYTES = 2**30  # a long history takes up to 70 MB
_BATCH = 20_000
_MOST_IN_A_TABLE = 20_000  # a longer one is begun again, as most of it is then out of date
_KEYS_IN_A_QUERY = 500
_WAIT_SECONDS = 1
_SCHEMA = "PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value BLOB);"
_SELECT = "SELECT CAST(key AS BLOB), CAST(value AS BLOB) FROM results"  # damage may have changed their types


def cache_folder() -> Path:
    import platformdirs

    return closed_to_others(platformdirs.user_cache_path("stilltrue"))


def digest(*parts: str | bytes, digits: int = 32) -> str:
    data = [part if isinstance(part, bytes) else part.encode("utf-8", "surrogatepass") for part in parts]
    return hashlib.sha256(b"\0".join(data)).hexdigest()[:digits]


@cache
def revision() -> str:
    """Changes with any file of this package or of a grammar, and with the version of any library."""
    stamps = [sys.version, *_stamps(os.path.dirname(__file__))]  # noqa: PTH120
    for folder in sys.path:
        with suppress(OSError):
            for name in os.listdir(folder or os.curdir):  # noqa: PTH208
                if name.endswith(".dist-info"):
                    stamps.append(name)
                elif name.startswith("tree_sitter"):
                    stamps += _stamps(os.path.join(folder, name))  # noqa: PTH118
    return digest(*sorted(set(stamps)), digits=12)


def _stamps(folder: str) -> Iterator[str]:
    """From `stat`, as reading would slow every start. The ctime is there as installers may fix the mtime."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith((".py", ".so")):
                stat = entry.stat()
                yield f"{entry.path} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
            elif entry.name.isidentifier() and entry.name != "__pycache__":
                yield from _stamps(entry.path)


class Cache:
    """A key names all the input of its value; the code's `revision` is added here. Values are plain data."""

    def __init__(self) -> None:
        self._unsaved: dict[str, bytes] = {}
        self._tables: dict[str, tuple[dict[Any, Any], int]] = {}  # each with its length as it is stored
        self._is_measured = self._is_reading = False

    @cached_property
    def _path(self) -> Path:
        return cache_folder() / "results.sqlite"

    @cached_property
    def _database(self) -> _Database | None:
        for _ in range(2):
            try:
                return self._connect()
            except (OSError, sqlite3.OperationalError):
                return None  # busy, full or read-only: work without it
            except sqlite3.DatabaseError:
                delete_database(self._path)
        return None

    def _connect(self) -> _Database:
        if is_forked():
            return DatabaseProcess(self._path, _SCHEMA, _WAIT_SECONDS)
        # Not when a run connects again, as it does around each fork: it still needs what it has stored.
        if not self._is_measured and self._path.exists() and self._path.stat().st_size > _MAX_BYTES:
            delete_database(self._path)
        self._is_measured = True
        return open_database(self._path, _SCHEMA, _WAIT_SECONDS)

    def _execute(self, action: Callable[[_Database], T]) -> T | None:
        if self._database is None:
            return None
        try:
            return action(self._database)
        except (OSError, sqlite3.DatabaseError) as error:
            self._database.close()
            self._database = None
            if isinstance(error, sqlite3.DatabaseError) and error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                delete_database(self._path)
            return None

    def get(self, key: str) -> Any:
        """The remembered value, or None."""
        key = revision() + key
        if key in self._unsaved:
            return _value(key, self._unsaved[key])
        rows = self._rows("key = ?", [key])
        return _value(key, rows[0][1]) if rows else None

    def get_each(self, keys: Iterable[str]) -> list[Any]:
        keys = [revision() + key for key in keys]
        sought, saved = [key for key in keys if key not in self._unsaved], dict[str, bytes]()
        for start in range(0, len(sought), _KEYS_IN_A_QUERY):
            some = sought[start : start + _KEYS_IN_A_QUERY]
            rows = self._rows(f"key IN ({','.join('?' * len(some))})", some)
            saved.update((key.decode(errors="replace"), value) for key, value in rows if key)
        return [_value(key, self._unsaved.get(key) or saved.get(key)) for key in keys]

    def _rows(self, condition: str, keys: list[str]) -> list[tuple[bytes, bytes]]:
        def read(database: _Database) -> list[tuple[bytes, bytes]]:
            # One transaction lasts until the next save, as locking costs more than a query.
            if not self._is_reading:
                database.execute("BEGIN", ())
                self._is_reading = True
            return [*database.execute(f"{_SELECT} WHERE {condition}", keys)]

        return self._execute(read) or []

    def put(self, key: str, value: object) -> None:
        key, data = revision() + key, marshal.dumps(value)  # type: ignore[arg-type]
        self._unsaved[key] = _checksum(key, data) + data
        if len(self._unsaved) >= _BATCH:
            self.save()

    def remember(self, key: str, compute: Callable[[], T]) -> T:
        value: T | None = self.get(key)
        if value is None:
            value = compute()
            self.put(key, value)
        return value

    def table(self, key: str) -> dict[Any, Any]:
        """A table for many small results that are needed together. What is added is stored at `close`."""
        if key not in self._tables:
            stored = self.get(key) or {}
            self._tables[key] = (stored, len(stored)) if len(stored) < _MOST_IN_A_TABLE else ({}, 0)
        return self._tables[key][0]

    def save(self) -> None:
        """Store what is new, and from now on see what other processes have stored."""

        def store(database: _Database) -> None:
            database.commit()
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", self._unsaved.items())
            database.commit()

        if self._unsaved or self._is_reading:
            self._execute(store)
            self._unsaved.clear()
            self._is_reading = False

    def close(self) -> None:
        for key, (table, stored) in self._tables.items():
            if len(table) > stored:
                self.put(key, table)
                self._tables[key] = table, len(table)
        self.save()
        if database := self.__dict__.pop("_database", None):
            database.close()


def _value(key: str, stored: bytes | None) -> Any:
    data = memoryview(stored or b"")[4:]
    return marshal.loads(data) if stored and stored[:4] == _checksum(key, data) else None


def _checksum(key: str, data: bytes | memoryview) -> bytes:
    # SQLite does not notice damage inside a row.
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(4)
