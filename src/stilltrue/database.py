"""Open SQLite databases. All of ours are caches, which may be deleted at any time.

A forked process must not use SQLite: the one that macOS ships calls system libraries that crash after a fork.
"""

import marshal
import sqlite3
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from stilltrue.forking import is_forked
from stilltrue.safe_files import touch_private

_SETTINGS = "PRAGMA synchronous = OFF;"
# It imports the C modules alone, and so starts in a few milliseconds.
_SERVER = """
import _sqlite3, marshal, sys
file, schema, wait = sys.argv[1:]
database = _sqlite3.connect(file, timeout=float(wait))
database.executescript(schema)
while size := int.from_bytes(sys.stdin.buffer.read(8)):
    method, *arguments = marshal.loads(sys.stdin.buffer.read(size))
    answer = marshal.dumps(list(getattr(database, method)(*arguments) or ()))
    sys.stdout.buffer.write(len(answer).to_bytes(8) + answer)
    sys.stdout.buffer.flush()
database.close()
"""


def open_database(file: Path | None, schema: str = "", wait: float = 5) -> sqlite3.Connection:
    """In a file for the user alone, or with None in memory. It waits so many seconds for another writer."""
    if is_forked():
        raise RuntimeError("A forked process may reach SQLite only through a DatabaseProcess.")
    if file:
        _create(file)
    database = sqlite3.connect(file or ":memory:", timeout=wait, check_same_thread=False)
    try:
        database.executescript(_SETTINGS + schema)
    except BaseException:
        database.close()
        raise
    return database


def delete_database(file: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        with suppress(OSError):
            Path(f"{file}{suffix}").unlink()


def _create(file: Path) -> None:
    """SQLite gives its journals the mode of the database."""
    with suppress(FileExistsError):
        touch_private(file, exist_ok=False)


class DatabaseProcess:
    """A connection for a forked process. A fresh Python runs the statements, and ends with its caller."""

    def __init__(self, file: Path, schema: str, wait: float) -> None:
        from subprocess import DEVNULL, PIPE, Popen

        _create(file)
        command = [sys.executable, "-I", "-S", "-c", _SERVER, str(file), _SETTINGS + schema, str(wait)]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)

    def execute(self, statement: str, values: Sequence[Any]) -> list[Any]:
        return self._call("execute", statement, values)

    def executemany(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self._call("executemany", statement, list(rows))

    def commit(self) -> None:
        self._call("commit")

    def close(self) -> None:
        self._process.communicate()

    def _call(self, *request: Any) -> list[Any]:
        """Raises OSError once a statement has failed, which ends the process."""
        requests, answers, data = self._process.stdin, self._process.stdout, marshal.dumps(request)
        assert requests
        assert answers
        requests.write(len(data).to_bytes(8) + data)
        requests.flush()
        try:
            rows: list[Any] = marshal.loads(answers.read(int.from_bytes(answers.read(8))))
        except EOFError as error:
            raise BrokenPipeError from error
        return rows
