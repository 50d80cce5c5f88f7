"""Tell the notes that record a day."""

import re

from stilltrue.patterns import regex
from stilltrue.vault.note import Note

_HISTORY_TYPES = frozenset({"log", "daily", "journal", "handover", "handoff", "changelog", "worklog"})
_HISTORY_FOLDER = regex(
    r"(?:^|/)(?:\d+[ ._-]+)?(?:daily(?:[ _-]?notes)?|dailies|journals?|(?:work|dev|session)?[ _-]?logs"
    r"|hand-?(?:over|off)s?)/",
    re.IGNORECASE,
)
_DAY = r"\d{4}[-_.]?\d\d[-_.]?\d\d"
# "Log rotation", "Audit log" and "Write-ahead log" are subjects. "LOG" and "api LOG" are logs.
_HISTORY_NAME = regex(
    r"\bLOG\b|_LOG[ \d_.-]*$"
    rf"|(?i:(?:^|(?:^|[ _-])(?:work|dev|session|daily|change|progress|project|{_DAY})[ _-]*)log[ \d_.-]*$"
    r"|(?<![^\W_])hand[ _-]?(?:over|off)s?(?![^\W_])"
    rf"|^(?:daily[ _-]*)?{_DAY}(?:[ ,_-]+(?:daily(?: note)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day))?$"
    r"|^\d{4}-W\d\d$)"
)


def is_history(note: Note) -> bool:
    """A log, a handover or a daily note: it records a day. A design with a date in its name does not."""
    kinds = {note.type, *(tag.lower().removeprefix("type/") for tag in note.tags if "type/" in tag.lower())}
    if not _HISTORY_TYPES.isdisjoint(kinds) or _HISTORY_NAME.search(note.name):
        return True
    folder = note.path.rpartition("/")[0] + "/"
    if note.name.lower() == f"{folder.split('/')[-2].lower()} log":  # `log.md` after `migrate scope-names`
        return True
    return bool(_HISTORY_FOLDER.search(re.sub(r"(?i)(^|/)projects/[^/]+", r"\1", folder)))
