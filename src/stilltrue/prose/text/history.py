"""Tell the notes that record a day."""

import re

from stilltrue.prose.cues.cue import Cue
from stilltrue.prose.cues.logs import FOLDERS_LOG, LOG_FOLDER, LOG_NAME, LOG_TYPE
from stilltrue.vault.note import Note


def is_history(note: Note) -> bool:
    """Whether the note is a log, a handover or a daily note. A design with a date in its name is not."""
    return log_cue(note) is not None


def log_cue(note: Note) -> Cue | None:
    """The cue by which the note records a day, if there is one."""
    kinds = {note.type, *(tag.lower().removeprefix("type/") for tag in note.tags if "type/" in tag.lower())}
    if any(map(LOG_TYPE.pattern.fullmatch, kinds)):
        return LOG_TYPE
    if LOG_NAME.pattern.search(note.name):
        return LOG_NAME
    if FOLDERS_LOG.pattern.search(note.path):
        return FOLDERS_LOG
    folder = re.sub(r"(?i)(^|/)projects/[^/]+", r"\1", note.path.rpartition("/")[0] + "/")
    return LOG_FOLDER if LOG_FOLDER.pattern.search(folder) else None
