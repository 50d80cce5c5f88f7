"""The index of the transcripts: a database that only its user can read, and that follows the files."""

import json
import os
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from stilltrue.cache import cache_folder, digest, revision
from stilltrue.database import open_database
from stilltrue.errors import StilltrueError
from stilltrue.index.words import spaced
from stilltrue.progress import Progress
from stilltrue.safe_files import PRIVATE, make_private_folder
from stilltrue.transcripts.places import CheckoutFinder
from stilltrue.transcripts.records import TranscriptReader

_SCHEMA = """
    CREATE TABLE files (id INTEGER PRIMARY KEY, path BLOB UNIQUE, stamp TEXT, done INTEGER, tail INTEGER,
                        state TEXT, unfinished INTEGER);
    CREATE TABLE turns (id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER, session TEXT, uuid TEXT,
                        time TEXT, branch TEXT, role TEXT, text TEXT);
    CREATE TABLE edits (id INTEGER PRIMARY KEY, file INTEGER, session TEXT, uuid TEXT, time TEXT, branch TEXT,
                        repo TEXT, path TEXT, call_at INTEGER, result_at INTEGER, symbols TEXT);
    CREATE INDEX turns_by_file ON turns (file);
    CREATE INDEX turns_by_session ON turns (session, time);
    CREATE INDEX edits_by_file ON edits (file);
    CREATE INDEX edits_by_call ON edits (uuid);
    CREATE VIRTUAL TABLE words USING fts5 (
        text, content = '', tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* Co Mn Mc'"
    );
"""
_LAST_WORDED = "(SELECT coalesce(max(id), 0) FROM words_docsize)"
_TAIL_BYTES = 512
_BATCH = 2000


@contextmanager
def open_store(
    vault: Path, folders: Sequence[Path], places: CheckoutFinder, progress: Progress
) -> Iterator[sqlite3.Connection]:
    """Up to date with the files. Another version of ours, or another set of repos, starts afresh."""
    home = cache_folder() / "transcripts"
    make_private_folder(home)
    name = digest(str(vault), digits=16)
    file = home / f"{name}-{digest(revision(), repr(sorted(places.repos.items())), digits=12)}.sqlite"
    with FileLock(home / f"{name}.lock", mode=PRIVATE):
        for old in home.glob(f"{name}-*"):
            if not old.name.startswith(file.name):
                old.unlink()
        try:
            database = _refreshed(file, folders, places, progress)
        except sqlite3.DatabaseError:
            file.unlink()
            database = None
        try:
            with closing(database or _refreshed(file, folders, places, progress)) as database, database:
                yield database
        except sqlite3.DatabaseError as error:
            file.unlink()
            raise StilltrueError(
                f"The index of the transcripts in {home} failed: {error}. "
                "See that the disk has room, and run again to build a new one."
            ) from error


def _refreshed(
    file: Path, folders: Sequence[Path], places: CheckoutFinder, progress: Progress
) -> sqlite3.Connection:
    database = open_database(file, "PRAGMA secure_delete = ON;")
    try:
        database.create_function("spaced", 1, spaced, deterministic=True)
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
        _refresh(database, folders, places, progress)
    except BaseException:
        database.close()
        raise
    return database


def _refresh(
    database: sqlite3.Connection, folders: Sequence[Path], places: CheckoutFinder, progress: Progress
) -> None:
    known = {
        Path(os.fsdecode(path)): stamp for path, stamp in database.execute("SELECT path, stamp FROM files")
    }
    files = (file for folder in folders for file in sorted(folder.rglob("*.jsonl")))
    stamps = {file: stamp for file in files if file.name != "journal.jsonl" and (stamp := _stamp(file))}
    with database:
        for file in (gone := known.keys() - stamps.keys()):
            _forget(database, file)
        if gone:  # until then, FTS5 only marks their words as deleted
            database.execute("INSERT INTO words (words) VALUES ('optimize')")
    changed = [file for file, stamp in stamps.items() if known.get(file) != stamp]
    for file in progress(changed, "Reading transcripts"):
        try:
            with database, file.open("rb", buffering=2**18) as lines:
                _read_on(database, file, stamps[file], lines, places)
        except OSError:
            with database:
                _forget(database, file)
                unreadable = (os.fsencode(file), json.dumps({"skipped": {"unreadable": 1}}))
                database.execute("INSERT INTO files VALUES (NULL, ?, '', 0, 0, ?, 0)", unreadable)


def _stamp(file: Path) -> str | None:
    try:
        stat = file.stat()
    except OSError:
        return None
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ino}" if file.is_file() else None


def _tail(lines: BinaryIO, end: int) -> int:
    """Tells a file that has grown from one that was written anew. Leaves the file at `end`."""
    lines.seek(max(0, end - _TAIL_BYTES))
    return zlib.crc32(lines.read(min(end, _TAIL_BYTES)))


def _read_on(
    database: sqlite3.Connection, file: Path, stamp: str, lines: BinaryIO, places: CheckoutFinder
) -> None:
    path = os.fsencode(file)
    query = "SELECT id, done, tail, state, stamp FROM files WHERE path = ?"
    row = database.execute(query, (path,)).fetchone()
    if not row or not _has_grown(row[4], stamp) or _tail(lines, row[1]) != row[2]:
        _forget(database, file)
        row = (database.execute("INSERT INTO files (path) VALUES (?)", (path,)).lastrowid, 0, 0, "{}")
    number, done, unfinished = row[0], lines.seek(row[1]), False
    reader = TranscriptReader(places, file.stem, row[3])
    for line in lines:
        torn = reader.skipped["torn"]
        reader.read(line, done)
        if unfinished := line[-1:] != b"\n" and reader.skipped["torn"] > torn:
            reader.skipped["torn"] = torn  # it may still be being written, so it is read again
            break
        done += len(line)
        if len(reader.turns) > _BATCH:
            _keep(database, number, reader)
    _keep(database, number, reader)
    database.execute(
        "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)",
        (number, path, stamp, done, _tail(lines, done), reader.state, unfinished),
    )


def _has_grown(old: str, new: str) -> bool:
    return bool(old) and int(old.split()[0]) < int(new.split()[0]) and old.split()[2] == new.split()[2]


def _keep(database: sqlite3.Connection, file: int, reader: TranscriptReader) -> None:
    database.executemany(f"INSERT INTO turns VALUES (NULL, {file}, ?, ?, ?, ?, ?, ?)", reader.turns)
    database.executemany(
        f"INSERT INTO edits VALUES (NULL, {file}, ?, ?, ?, ?, ?, ?, ?, ?, NULL)", reader.edits
    )
    reader.turns, reader.edits = [], []


def _forget(database: sqlite3.Connection, file: Path) -> None:
    if row := database.execute("SELECT id FROM files WHERE path = ?", (os.fsencode(file),)).fetchone():
        database.execute(
            "INSERT INTO words (words, rowid, text) SELECT 'delete', id, spaced(text) FROM turns "
            "WHERE file = ? AND id IN (SELECT id FROM words_docsize)",
            row,
        )
        for table, column in (("turns", "file"), ("edits", "file"), ("files", "id")):
            database.execute(f"DELETE FROM {table} WHERE {column} = ?", row)


def index_words(database: sqlite3.Connection) -> None:
    """Left until a search, since no other question reads them."""
    with database:
        database.execute(
            f"INSERT INTO words (rowid, text) SELECT id, spaced(text) FROM turns WHERE id > {_LAST_WORDED}"
        )


def skipped(database: sqlite3.Connection) -> dict[str, int]:
    counts = Counter(dict.fromkeys(("torn", "unknown", "elsewhere", "unreadable"), 0))
    for state, unfinished in database.execute("SELECT state, unfinished FROM files"):
        counts.update(json.loads(state)["skipped"])
        counts["torn"] += unfinished
    return dict(counts)
