"""How our report, and a person's answer to it, show in a note."""

import re
from collections.abc import Iterable

from stilltrue.vault.note import Note

REPORT, _VERSION = "stale_report", "v1:"
MARKS = ("stale_reason", "stale_since", "stale_from", REPORT, "still_true")
CALLOUT_SIGN = "|stilltrue]"  # a text without it needs no search
CALLOUT = re.compile(r"^> ?\[!warning\|stilltrue\].*(?:\n>.*)*", re.MULTILINE)


def is_answered(note: Note) -> bool:
    """True when the box is ticked, or the status is set to something other than stale."""
    ticked = note.word("still_true").lower() in ("true", "yes")
    return ticked or (note.status != "stale" and bool(note.word("status")))


def report_words(note: Note) -> list[str]:
    return note.word(REPORT).removeprefix(_VERSION).split()


def report_line(words: Iterable[str]) -> str:
    return _VERSION + " ".join(dict.fromkeys(words))
