"""How our report, and a person's answer to it, show in a note."""

import re
from collections.abc import Iterable

from stilltrue.patterns import regex
from stilltrue.vault.note import Note, plain_key
from stilltrue.vault.stretches import blank_stretches

REPORT, _VERSION = "stale_report", "v1:"
QUOTE, DISMISSED = "stale_quote", "dismissed"
CONTRADICTED = "contradicted"  # the `stale_reason` where no anchor fails, but a doubt stands
APPLY_FIXES, FIXES = "apply_fixes", "stale_fixes"  # the second checkbox, and the ids of what it applies
MARKS = ("stale_reason", QUOTE, "stale_since", "stale_from", REPORT, "still_true", APPLY_FIXES, FIXES)
DOUBT_KEY = r"[0-9a-f]{8}(?:\.[0-9a-f]{4})?"  # a doubt's id, and its state if it has one
DISMISSAL = regex(rf"(?<![^\s,])v1:({DOUBT_KEY})(?![^\s,])")
_WRITTEN = frozenset({*MARKS, DISMISSED, "status", "code_refs", "verified", "anchor_problem"})
CALLOUT_SIGN = "|stilltrue]"  # a text without it needs no search
CALLOUT = regex(r"^> ?\[!warning\|stilltrue\].*(?:\n>.*)*", re.MULTILINE)
_QUOTE_LINES = regex(rf"^{QUOTE}:.*(?:\n[ \t].*)*", re.MULTILINE)


def without_quotes(text: str) -> str:
    """Less the places where we repeat the note's own sentences."""
    text = CALLOUT.sub("", text) if CALLOUT_SIGN in text else text
    return _QUOTE_LINES.sub("", text) if QUOTE in text else text


def quoting_stretches(text: str) -> list[tuple[int, int]]:
    """Return the offsets of what `without_quotes` takes out."""
    signs = ((CALLOUT_SIGN, CALLOUT), (QUOTE, _QUOTE_LINES))
    return [found.span() for sign, pattern in signs if sign in text for found in pattern.finditer(text)]


def with_quotes_blanked(note: Note) -> Note:
    """The note with spaces in place of what `without_quotes` takes out, so that its offsets stay."""
    stretches = quoting_stretches(note.text)
    return note._replace(text=blank_stretches(note.text, stretches)) if stretches else note


def unmarked_properties(note: Note) -> dict[str, object]:
    """The note's properties, without those that we write."""
    return {key: value for key, value in note.properties.items() if plain_key(key) not in _WRITTEN}


def is_answered(note: Note) -> bool:
    """True when the box is ticked, or the status is set to something other than stale."""
    return is_ticked(note, "still_true") or (note.status != "stale" and bool(note.word("status")))


def is_ticked(note: Note, checkbox: str) -> bool:
    return note.word(checkbox).lower() in ("true", "yes")


def fix_words(note: Note) -> list[str]:
    return note.word(FIXES).removeprefix(_VERSION).split()


def report_words(note: Note) -> list[str]:
    return note.word(REPORT).removeprefix(_VERSION).split()


def report_line(words: Iterable[str]) -> str:
    return _VERSION + " ".join(dict.fromkeys(words))
