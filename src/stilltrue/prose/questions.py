"""Find the folders to ask about, and keep the answers in the vault's settings.

Nothing in a note tells reliably whether it is meant to describe today's code, and its keeper knows at once.
"""

import glob
from collections import defaultdict
from collections.abc import Iterable
from posixpath import dirname
from typing import Any, NamedTuple

from stilltrue.changes.plan import Change
from stilltrue.config import CONFIG_FILE, read_settings_text
from stilltrue.patterns import regex
from stilltrue.prose.text.records import is_record_as_read, is_undeclared
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

_OPENING_COMMENT = regex(r"(?:#.*\n)+\n|")


class FolderQuestion(NamedTuple):
    """Should the notes of this folder describe today's code?"""

    folder: str
    notes: list[Note]  # the flagged ones

    @property
    def pattern(self) -> str:
        """The glob that lists just this folder."""
        return f"/{glob.escape(self.folder)}/"

    def as_json(self) -> dict[str, Any]:
        return {"folder": self.folder, "notes": len(self.notes)}


def folder_questions(vault: Vault, flagged: Iterable[Note]) -> list[FolderQuestion]:
    """List the folders with two or more flagged notes of which nobody has said it yet, the largest first.

    Notes that are alone in their folders, as in `specs/001/` and `specs/002/`, are asked about together.
    A subfolder's own answer wins over that one.
    """
    folders = defaultdict(list)
    for note in flagged:
        if is_undeclared(note, vault) and not is_record_as_read(note, vault):
            folders[dirname(note.path)].append(note)
    questions: list[FolderQuestion] = []
    # The deepest first. The top of the vault is no folder to ask about.
    while folder := max(
        folders, key=lambda name: (bool(name), name.count("/"), len(folders[name]) > 1, name), default=""
    ):
        notes, parent = folders.pop(folder), dirname(folder)
        if len(notes) > 1:
            questions.append(FolderQuestion(folder, notes))
        else:
            folders[parent] += notes
    return sorted(questions, key=lambda each: (-len(each.notes), each.folder))


def plan_answer(vault: Vault, question: FolderQuestion, is_living: bool) -> Change:
    """Add the folder to `living` or to `records`, and keep all else that the settings hold."""
    import tomlkit

    file, name = vault.root / CONFIG_FILE, "living" if is_living else "records"
    old = file.read_bytes() if file.is_file() else None
    written = read_settings_text(file, old)
    text = written.replace("\r\n", "\n")
    document = tomlkit.parse(text)
    if key := next((key for key in document if key.lower() == name), None):
        if not isinstance(document[key], list):
            document[key] = [str(document[key])]
        document[key].append(question.pattern)
        text = tomlkit.dumps(document)
    else:
        # At the top, or it might land in a table, also in one that is commented out today.
        opening = _OPENING_COMMENT.match(text)
        start = opening.end() if opening else 0
        text = text[:start] + tomlkit.dumps({name: [question.pattern]}) + "\n" * bool(text) + text[start:]
    return Change(CONFIG_FILE, old, text.replace("\n", "\r\n" if "\r\n" in written else "\n").encode())
