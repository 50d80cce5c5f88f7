"""Notes that record a day rather than describe the code."""

import re

from stilltrue.vault.note import Note

_HISTORY = re.compile(r"\b(?:log|changelog|handover|handoff)\b|^\d{4}-\d\d-\d\d$", re.IGNORECASE)


def is_history(note: Note) -> bool:
    return bool(_HISTORY.search(note.name))
