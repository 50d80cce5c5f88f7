"""The status that a note had before our report, kept and given back as it was written."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from stilltrue.errors import TextError
from stilltrue.patterns import regex
from stilltrue.review.tick import is_flagged
from stilltrue.vault.frontmatter.block import BOM, find_block, read_properties
from stilltrue.vault.frontmatter.positions import EntryPosition, Span, read_spans
from stilltrue.vault.frontmatter.splice import REMOVE, Edits, splice
from stilltrue.vault.note import Note, plain_key, spelled_key
from stilltrue.vault.review_signs import (
    APPLY_FIXES,
    DISMISSED,
    FIXES,
    QUOTE,
    REPORT,
    report_line,
    report_words,
)
from stilltrue.vault.stretches import replace_stretches

_NO_STATUS = "no-status"  # in `stale_report`, since an absent `stale_from` means `active`
_NO_BLOCK = "no-frontmatter"  # there too
# The lines below `status`. `stale_report` must touch both lines that answer it, and `stale_fixes` its
# checkbox. Those that change while a report shrinks must touch none, so `stale_since` parts them.
_RUN = (
    REPORT,
    "still_true",
    APPLY_FIXES,
    FIXES,
    "stale_since",
    "stale_from",
    "stale_reason",
    QUOTE,
    DISMISSED,
    "anchor_problem",
    "verified",
)
_COMMENT = regex(r"[ \t]+#[^\r\n]*")


def holds_our_status(note: Note) -> bool:
    return is_flagged(note) and (note.status == "stale" or not note.word("status"))


def earlier_status(note: Note) -> Any:
    """The value that the note goes back to, or REMOVE where it had none."""
    if not holds_our_status(note):
        return note.properties.get(note.key("status"), REMOVE)
    usual = REMOVE if _NO_STATUS in report_words(note) else "active"
    return note.properties.get(note.key("stale_from"), usual)


def stale_status(note: Note, ids: list[str]) -> dict[str, Any]:
    """The properties that make the note stale for these ids, and remember what it was."""
    earlier = earlier_status(note)
    # A note with anchors has properties of ours in any case, and comes back as `active`.
    stays_bare = earlier is REMOVE and not note.get("code_refs")
    had_no_block = not note.block.exists or _NO_BLOCK in report_words(note)
    words = [word for word in ids if word not in (_NO_STATUS, _NO_BLOCK)]
    words += [_NO_STATUS] * stays_bare + [_NO_BLOCK] * had_no_block
    return {
        "status": "stale",
        "stale_from": REMOVE if earlier == "active" else earlier,
        REPORT: report_line(words) if ids else REMOVE,
    }


def splice_marks(text: str, edits: Edits, properties: dict[str, Any] | None = None) -> str:
    """As `splice`. Dismissals take one line, and frontmatter that was there only for us goes."""
    dismissed = next((path for path in edits if plain_key(str(path[0])) == DISMISSED), None)
    if dismissed and edits[dismissed] is not REMOVE and dismissed[0] not in _properties(text):
        text, properties = splice(text, {dismissed: []}), None
    result = _in_place(text, edits, properties)
    return without_empty_block(result) if dismissed or _NO_BLOCK in text[: find_block(text).end] else result


def without_empty_block(text: str) -> str:
    block = find_block(text)
    bare = BOM * text.startswith(BOM) + text[block.body_start :]
    return bare if block.start == block.end and not find_block(bare).exists else text


def _in_place(text: str, edits: Edits, properties: dict[str, Any] | None) -> str:
    """Splice so that a status keeps its spelling, and our new lines stand together below it."""
    spliced = result = splice(text, edits, properties)
    values = {plain_key(str(path[0])): value for path, value in edits.items() if value is not REMOVE}
    with suppress(KeyError, TextError):
        for source, target in (("status", "stale_from"), ("stale_from", "status")):
            if target in values and not _is_plain_word(values[target]):
                old, new = _entry(text, source), _entry(result, target)
                value = text[old.after_indicator : old.end]
                # A value that was spliced in as a block has the line's comment before it.
                comment = "\n" not in value and _COMMENT.match(result, new.after_indicator or 0, new.end)
                value += comment[0] if comment else ""
                result = result[: new.after_indicator] + value + result[new.end :]
        result = _together(result, _to_move(text, values))
        if result == spliced or _properties(result) == _properties(spliced):
            return result
    return spliced


def _to_move(text: str, values: dict[str, Any]) -> set[str]:
    """A new report gathers its lines. Otherwise only new ones move, as a moved line meets more conflicts."""
    before = set(map(plain_key, _properties(text)))
    added = {name for name in _RUN if name in values and name not in before}
    return added | ({*_RUN} - {"verified"} if REPORT in values else set())


def _together(text: str, moving: set[str]) -> str:
    """Put these properties into the run of our lines that starts at `status`."""
    present = set(map(plain_key, _properties(text))) if moving else set()
    if "status" not in present:
        return text
    at, stretches = _lines(text, "status")[1], []
    for name in (name for name in _RUN if name in present):
        start, end = _lines(text, name)
        if start == at:
            at = end
        elif name in moving:
            stretches += [(at, at, text[start:end]), (start, end, "")]
    return replace_stretches(text, stretches)


def _is_plain_word(value: Any) -> bool:
    """Not one that is spliced in with quotes, as older YAML takes it for true or false."""
    return isinstance(value, str) and bool(re.fullmatch(r"(?!(?i:y|n|yes|no|on|off)$)[A-Za-z][\w-]*", value))


def _properties(text: str) -> dict[str, Any]:
    return read_properties(text, find_block(text))


def _entry(text: str, name: str) -> EntryPosition:
    key = spelled_key(_properties(text), name)
    return _spans(text).entries[key]


@lru_cache(maxsize=1)
def _spans(text: str) -> Span:
    return read_spans(text, find_block(text))


def _lines(text: str, name: str) -> tuple[int, int]:
    entry = _entry(text, name)
    return text.rfind("\n", 0, entry.start) + 1, text.index("\n", entry.end - 1) + 1
