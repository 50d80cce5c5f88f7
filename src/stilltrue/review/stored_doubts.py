"""Doubts as the frontmatter holds them: those that are reported, and those that are dismissed.

In `stale_report` each doubt's key follows its cause, as in `feed@44a4347c01d2 3fa9c1d2`, so that a clone
can tell whether it knows enough to clear it. A `+` ends a cause that had not been pushed.
"""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from stilltrue.patterns import regex
from stilltrue.prose.dismissals import dismissals
from stilltrue.vault.frontmatter.splice import REMOVE
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import DISMISSAL, DISMISSED, DOUBT_KEY, report_words

_CAUSE = regex(r"([^@]+)@([0-9a-f]{7,64})(\+?)")
_KEY = regex(DOUBT_KEY)


class StoredCause(NamedTuple):
    repo: str
    commit: str
    unpushed: bool = False

    def __str__(self) -> str:
        return f"{quote(self.repo, safe='')}@{self.commit[:12]}{'+' * self.unpushed}"


def reported_origins(note: Note) -> dict[str, StoredCause]:
    """Return the cause of each reported doubt, by its key."""
    origins, origin = {}, None
    for word in report_words(note):
        if found := _CAUSE.fullmatch(word):
            origin = StoredCause(unquote(found[1]), found[2], bool(found[3]))
        elif origin and _KEY.fullmatch(word):
            origins[word] = origin
    return origins


def origin_words(origins: dict[str, StoredCause]) -> list[str]:
    return [
        word
        for origin in dict.fromkeys(origins.values())
        for word in (str(origin), *(each for each in origins if origins[each] == origin))
    ]


def dismissed_value(note: Note, keys: Collection[str]) -> Any:
    """Return the property with exactly these keys. Whatever else a person keeps in it stays."""
    value = note.properties.get(note.key(DISMISSED), REMOVE)
    if set(keys) == dismissals(note):
        return value
    items = value if isinstance(value, list) else [] if value in (None, REMOVE) else [value]
    return [*_foreign(items), *(f"v1:{each}" for each in sorted(keys))] or REMOVE


def _foreign(items: list[Any]) -> Iterable[Any]:
    for item in items:
        if not isinstance(item, str) or not DISMISSAL.search(item):
            yield item
        elif rest := DISMISSAL.sub("", item).strip(" ,"):
            yield rest
