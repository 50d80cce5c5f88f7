"""What the index keeps of each note. A row depends on that note alone, so an edit redoes only its rows."""

import marshal
import sqlite3

from stilltrue.config import repo_key
from stilltrue.index.store import Part, stored
from stilltrue.paths import folded
from stilltrue.vault.anchors import Anchor, read_anchors
from stilltrue.vault.note import RELATIONS, Note
from stilltrue.vault.stamps import Stamp
from stilltrue.vault.vault import name_key

LINKS_TO = "links_to"


def unpacked_anchor(data: bytes) -> Anchor:
    anchor = Anchor(*marshal.loads(data))
    stamps = (anchor.pin, anchor.seen, anchor.pending, anchor.missing)
    pin, seen, pending, missing = (stamp and Stamp(*stamp) for stamp in stamps)
    return anchor._replace(pin=pin, seen=seen, pending=pending, missing=missing)


def _add_note(database: sqlite3.Connection, number: int, note: Note) -> None:
    from stilltrue.vault.projects import FILING_PROPERTIES, Projects

    status = "unknown" if note.problem else note.status
    project = note.project or Projects([note]).of(note) or ""
    filing = marshal.dumps({name: note.get(name) for name in FILING_PROPERTIES})
    card = marshal.dumps((note.path, note.title, status, note.type, project, note.word("stale_reason")))
    # Only a fault that hides anchors makes an answer short.
    problem = marshal.dumps(tuple(note.problem)) if note.problem and "code_refs" in note.text else None
    database.execute(
        "INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?)",
        (number, stored(note.path), stored(folded(note.title)), card, problem, filing),
    )
    for order, anchor in enumerate(read_anchors(note)):
        if not anchor.fault:
            fields = marshal.dumps(
                tuple(tuple(field) if isinstance(field, Stamp) else field for field in anchor)
            )
            place = (stored(repo_key(anchor.repo)), stored(anchor.path), stored(anchor.symbol or ""))
            database.execute("INSERT INTO anchors VALUES (?, ?, ?, ?, ?, ?)", (number, order, *place, fields))


def _add_links(database: sqlite3.Connection, number: int, note: Note) -> None:
    from stilltrue.vault.links.outgoing import note_links
    from stilltrue.vault.links.relations import relations

    typed = {
        (found.type.lower(), found.target) for found in relations(note) if found.type.lower() in RELATIONS
    }
    plain = {link.target for link in note_links(note) if link.target} - {target for _, target in typed}
    rows = [*typed, *((LINKS_TO, target) for target in plain)]
    database.executemany(
        "INSERT INTO links VALUES (?, ?, ?, ?, ?)",
        (
            (number, stored(note.path), relation, stored(target), stored(name_key(target)))
            for relation, target in rows
        ),
    )


def _add_text(database: sqlite3.Connection, number: int, note: Note) -> None:
    from stilltrue.index.words import searchable_columns

    database.execute(
        "INSERT INTO words (rowid, title, title_joined, about, body, joined, opening) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        (number, *searchable_columns(note)),
    )


def _add_passages(database: sqlite3.Connection, number: int, note: Note) -> None:
    from stilltrue.index.sections import passage_key, passages

    keys = [(section, passage_key(text)) for section, text in passages(note)]
    database.execute("INSERT INTO passages VALUES (?, ?)", (number, marshal.dumps(keys)))


NOTES = Part(
    "notes",
    """
    CREATE TABLE notes (id INTEGER PRIMARY KEY, path BLOB UNIQUE, title, card, problem, filing);
    CREATE TABLE anchors (note INTEGER, position INTEGER, repo BLOB, path BLOB, symbol BLOB, fields BLOB);
    CREATE INDEX anchors_by_note ON anchors (note);
    CREATE INDEX anchors_by_place ON anchors (repo, path);
    """,
    ("DELETE FROM notes WHERE id = ?", "DELETE FROM anchors WHERE note = ?"),
    _add_note,
)
# Targets are kept as written, since what they open changes with every file that comes or goes.
LINKS = Part(
    "links",
    """
    CREATE TABLE links (note INTEGER, source BLOB, relation TEXT, target BLOB, name BLOB);
    CREATE INDEX links_by_note ON links (note);
    CREATE INDEX links_by_source ON links (source);
    CREATE INDEX links_by_name ON links (name);
    """,
    ("DELETE FROM links WHERE note = ?",),
    _add_links,
)
TEXT = Part(
    "text",
    """
    CREATE VIRTUAL TABLE words USING fts5 (
        title, title_joined, about, body, joined, opening,
        tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* Co Mn Mc'"
    );
    """,
    ("DELETE FROM words WHERE rowid = ?",),
    _add_text,
)
PASSAGES = Part(
    "passages",
    "CREATE TABLE passages (note INTEGER PRIMARY KEY, keys BLOB);",
    ("DELETE FROM passages WHERE note = ?",),
    _add_passages,
)
