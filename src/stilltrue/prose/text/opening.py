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


def opens_as_record(note: Note) -> bool:
    """By its title, a banner, or fields such as `**Status**: Completed`."""
    lines = _opening(note)
    fields = {found["key"]: found["word"] for line in reversed(lines) if (found := _FIELD.match(line))}
    status, is_kept_up = fields.get("status", ""), any("updated" in key for key in fields)
    return bool(
        (lines and _TITLE.fullmatch(lines[0]))
        or any(map(_BANNER.match, lines))
        or re.fullmatch(_RETIRED, status)
        or (not is_kept_up and (status in FINISHED or ("date" in fields and _OF_ONE_CHANGE & fields.keys())))
    )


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
