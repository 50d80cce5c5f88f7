"""Doubts as the frontmatter holds them: those that are reported, and those that are dismissed.

In `stale_report` each id follows its cause, as in `feed@44a4347c01d2 3fa9c1d2`, so that a clone can tell
whether it knows enough to clear it. A `+` ends a cause that had not been pushed.
"""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from stilltrue.patterns import regex
from stilltrue.vault.frontmatter.splice import REMOVE
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import DISMISSED, report_words

_CAUSE = regex(r"([^@]+)@([0-9a-f]{7,64})(\+?)")
_ID = regex(r"[0-9a-f]{8}")
_DISMISSAL = regex(r"(?<![^\s,])v1:([0-9a-f]{8})(?![^\s,])")


class StoredCause(NamedTuple):
    repo: str
    commit: str
    unpushed: bool = False

    def __str__(self) -> str:
        return f"{quote(self.repo, safe='')}@{self.commit[:12]}{'+' * self.unpushed}"


def reported_origins(note: Note) -> dict[str, StoredCause]:
    """By the doubt's id."""
    origins, origin = {}, None
    for word in report_words(note):
        if found := _CAUSE.fullmatch(word):
            origin = StoredCause(unquote(found[1]), found[2], bool(found[3]))
        elif origin and _ID.fullmatch(word):
            origins[word] = origin
    return origins


def origin_words(origins: dict[str, StoredCause]) -> list[str]:
    return [
        word
        for origin in dict.fromkeys(origins.values())
        for word in (str(origin), *(each for each in origins if origins[each] == origin))
    ]


def dismissals(note: Note) -> set[str]:
    return set(_DISMISSAL.findall(" ".join(note.words(DISMISSED))))


def dismissed_value(note: Note, ids: Collection[str]) -> Any:
    """The property with exactly these ids. Whatever else a person keeps in it stays."""
    value = note.properties.get(note.key(DISMISSED), REMOVE)
    if set(ids) == dismissals(note):
        return value
    items = value if isinstance(value, list) else [] if value in (None, REMOVE) else [value]
    return [*_foreign(items), *(f"v1:{each}" for each in sorted(ids))] or REMOVE


def _foreign(items: list[Any]) -> Iterable[Any]:
    for item in items:
        if not isinstance(item, str) or not _DISMISSAL.search(item):
            yield item
        elif rest := _DISMISSAL.sub("", item).strip(" ,"):
            yield rest
