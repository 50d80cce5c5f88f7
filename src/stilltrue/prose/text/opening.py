"""What a note's first lines say of it. Agents put there what others keep in properties."""

from itertools import islice

from stilltrue.patterns import regex
from stilltrue.prose.cues import openings
from stilltrue.prose.cues.cue import Cue
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import CALLOUT, CALLOUT_SIGN

_MOST_LINES = 12
# The next line goes on in lower case, and is no field.
_WRAP = regex(r"\r?\n[ \t>]*+(?=[*_]*+[a-z](?![\w ]{0,20}[*_]*:))")
_LINE = regex(rf"#.*|.++(?:{_WRAP.pattern}.++)*+")
_FIELD = regex(r"(?:[>-] *)?(?P<key>[a-z][a-z ]{0,20}):\W*(?P<word>[a-z]*)")


def retired_cue(note: Note) -> Cue | None:
    """The banner, or the line such as `**Status**: Superseded`, by which the note opens as retired."""
    lines = opening_lines(note)
    if any(map(openings.RETIRED_BANNER.pattern.match, lines)):
        return openings.RETIRED_BANNER
    status = _fields(lines).get("status", "")
    return openings.RETIRED_FIELD if openings.RETIRED_FIELD.pattern.fullmatch(status) else None


def finished_cue(note: Note) -> Cue | None:
    """The title, or the field such as `**Status**: Completed`, by which the note opens as finished work."""
    lines = opening_lines(note)
    if lines and openings.TITLE_OF_ONE_CHANGE.pattern.fullmatch(lines[0]):
        return openings.TITLE_OF_ONE_CHANGE
    fields = _fields(lines)
    if any(map(openings.KEPT_UP_FIELD.pattern.search, fields)):
        return None
    if openings.FINISHED_FIELD.pattern.fullmatch(fields.get("status", "")):
        return openings.FINISHED_FIELD
    if "date" in fields and any(map(openings.FIELD_OF_ONE_CHANGE.pattern.fullmatch, fields)):
        return openings.FIELD_OF_ONE_CHANGE
    return None


def _fields(lines: list[str]) -> dict[str, str]:
    """The first word of each `key: value` line, by its key."""
    return {found["key"]: found["word"] for line in reversed(lines) if (found := _FIELD.match(line))}


def opening_lines(note: Note) -> list[str]:
    """The note's first lines, in lower case and with no emphasis. A sentence that was wrapped is on one.

    Our callout is left out, or marking a note would change what it is.
    """
    body = CALLOUT.sub("", note.body) if CALLOUT_SIGN in note.body else note.body
    lines = (_WRAP.sub(" ", line[0]) for line in _LINE.finditer(body))
    lines = (line.replace("*", "").replace("_", "").strip().lower() for line in lines)
    found: list[str] = []
    for line in islice(filter(None, lines), _MOST_LINES):
        # What stands under a second subheading is about a part of the subject.
        if line.startswith(("```", "~~~")) or (line[0] == "#" and any(each[:2] == "##" for each in found)):
            break
        found.append(line)
    return found
