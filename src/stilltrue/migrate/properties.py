"""A script's own edits to properties, as a migration."""

import math
from collections.abc import Mapping
from datetime import date
from typing import Any

from stilltrue.changes.plan import Change
from stilltrue.errors import StilltrueError, TextError
from stilltrue.migrate.migration import Migration, Skipped
from stilltrue.vault.frontmatter.positions import KeyPath
from stilltrue.vault.frontmatter.splice import REMOVE, splice
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

PropertyEdits = Mapping[str, Any] | Mapping[KeyPath, Any] | Mapping[str | KeyPath, Any]


def plan_properties(vault: Vault, edits: Mapping[str, PropertyEdits], message: str) -> Migration:
    paths = set(vault.note_paths)
    changes: dict[str, Change] = {}
    skipped = []
    for name, values in edits.items():
        note = vault.note(vault.real_path(name)) if name in paths else vault.find_note(name)
        if note.path in changes:
            raise StilltrueError(f"{note.path} is named twice. Give all of its edits together.")
        if note.problem:
            skipped.append(Skipped(*note.problem))
            continue
        try:
            text = splice(note.text, _by_key_path(note, values))
        except TextError as error:
            skipped.append(Skipped(note.path, error.line, str(error)))
            continue
        if text != note.text:
            changes[note.path] = Change(note.path, note.data, text.encode())
    return Migration(message, tuple(changes.values()), skipped=tuple(skipped))


def _by_key_path(note: Note, values: PropertyEdits) -> dict[KeyPath, Any]:
    edits = {
        key if isinstance(key, tuple) else (key,): value if value is REMOVE else _plain(note, value)
        for key, value in values.items()
    }
    for path in edits:
        if not path or not isinstance(path[0], str) or any(path[:n] in edits for n in range(1, len(path))):
            raise StilltrueError(
                f"{note.path}: {path!r} cannot be set. Give a property's name, "
                "or a tuple that starts with one and lies inside no other edit."
            )
    return edits


def _plain(note: Note, value: object) -> Any:
    """As the note will read back."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(key): _plain(note, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(note, item) for item in value]
    if value is None or type(value) in (str, int, bool) or (type(value) is float and not math.isnan(value)):
        return value
    raise StilltrueError(
        f"{note.path}: {value!r} cannot be a property. Give text, a number, a date, a list or a mapping."
    )
