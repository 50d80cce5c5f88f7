"""What a note's first lines say of it. Agents put there what others keep in properties."""

import re
from itertools import islice

from stilltrue.patterns import regex
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import CALLOUT

FINISHED = frozenset(
    {"done", "completed", "complete", "closed", "finished", "cancelled", "canceled", "fixed", "resolved"}
)
_RETIRED = "archived|superseded|deprecated|obsolete|historical"
_OF_ONE_CHANGE = frozenset({"issue", "ticket", "severity", "pr", "commit", "branch", "solution", "session"})
_MOST_LINES = 12

_FIELD = regex(r"(?:[>-] *)?(?P<key>[a-z][a-z ]{0,20}):\W*(?P<word>[a-z]*)")
_TITLE = regex(
    r"# (?:(?:bug ?|hot)?fix:.*|.*\b(?:(?:implementation|completion) (?:plan|summary|report)|fix))"
)
_BANNER = regex(
    r"\W*(?:(?:note|warning)\W+)?(?:(?:archived|superseded|obsolete)(?:[.:!]| \(?(?:on|by|20\d\d)\b)"
    r"|historical (?:\w+ )?(?:document|record|plan|page)\b"
    rf"|this (?:document|page|plan|note) (?:is|has been|was) (?:now )?(?:{_RETIRED})\b)"
)


def opens_as_retired(note: Note) -> bool:
    """By a banner, or a line such as `**Status**: Superseded`."""
    lines = _opening(note)
    return any(map(_BANNER.match, lines)) or bool(re.fullmatch(_RETIRED, _fields(lines).get("status", "")))


def opens_as_finished(note: Note) -> bool:
    """By its title, or by fields such as `**Status**: Completed`."""
    lines = _opening(note)
    if lines and _TITLE.fullmatch(lines[0]):
        return True
    fields = _fields(lines)
    is_of_one_change = "date" in fields and not _OF_ONE_CHANGE.isdisjoint(fields)
    is_kept_up = any("updated" in key for key in fields)
    return not is_kept_up and (fields.get("status") in FINISHED or is_of_one_change)


def _fields(lines: list[str]) -> dict[str, str]:
    """The first word of each."""
    return {found["key"]: found["word"] for line in reversed(lines) if (found := _FIELD.match(line))}


def _opening(note: Note) -> list[str]:
    """In lower case and with no emphasis. Without our callout, or marking a note would change what it is."""
    lines = (re.sub(r"[*_]", "", line).strip().lower() for line in CALLOUT.sub("", note.body).split("\n"))
    found: list[str] = []
    for line in islice(filter(None, lines), _MOST_LINES):
        # What stands under a second subheading is about a part of the subject.
        if line.startswith(("```", "~~~")) or (line[0] == "#" and any(each[:2] == "##" for each in found)):
            break
        found.append(line)
    return found
