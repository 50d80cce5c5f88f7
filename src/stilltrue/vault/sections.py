"""The part of a note under one heading."""

import re

from stilltrue.errors import StilltrueError
from stilltrue.paths import folded
from stilltrue.vault.body import headings
from stilltrue.vault.note import Note
from stilltrue.wording import listed


def section(note: Note, heading: str) -> tuple[int, str]:
    """Its first line and its text, with all deeper headings. `Outer#Inner` tells namesakes apart."""
    lines, found = re.split(r"(?<=\n)", note.text), headings(note)
    is_whole = any(_key(each.text) == _key(heading) for each in found)
    start, end, after = 1, len(lines) + 1, 0
    for name in [heading] if is_whole else filter(str.strip, re.split(r"#| > ", heading)):
        inside = [each for each in found if after < each.line < end]
        own = next((each for each in inside if _key(each.text) == _key(name)), None)
        if own is None:
            known = f"It has:{listed((each.text for each in found), 50)}" if found else "It has none."
            raise StilltrueError(f"{note.path} has no heading `{heading}`. {known}")
        start = after = own.line
        end = next((each.line for each in inside if each.line > start and each.level <= own.level), end)
    return start, "".join(lines[start - 1 : end - 1])


def _key(text: str) -> str:
    return " ".join(folded(re.sub(r"[`*]|^\s*#+", "", text)).split())
