"""Regular expressions that are compiled when first used. A run imports many more than it needs."""

import re
from collections.abc import Iterator
from typing import Any, AnyStr, cast

_LONGEST_HEAD = 300


class _Deferred:
    def __init__(self, pattern: Any, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        if "_compiled" not in self.__dict__:
            self._compiled = re.compile(self.pattern, self._flags)
        found = getattr(self._compiled, name)
        setattr(self, name, found)
        return found


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """For a module's constants. Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _Deferred(pattern, flags))


def matches_near(
    sign: re.Pattern[str], pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None
) -> Iterator[re.Match[str]]:
    """As `pattern.finditer`, for a pattern that takes no space, and that matches no word without the `sign`.

    A pattern that starts with a look behind is tried at every character, and a sign is found far sooner.
    """
    end = len(text) if end is None else end
    while found := sign.search(text, start, end):
        first = max(start, text.rfind(" ", start, found.start()))
        start = text.find(" ", found.end(), end) + 1 or end
        yield from pattern.finditer(text, first, start)


def matches_before(ending: re.Pattern[str], pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """As `pattern.finditer`, for a pattern whose matches have a short head and then the `ending`."""
    start = 0
    for found in ending.finditer(text):
        yield from pattern.finditer(text, max(start, found.start() - _LONGEST_HEAD), found.end())
        start = found.end()


def places_of(part: AnyStr, text: AnyStr) -> Iterator[int]:
    """Each offset at which the text has the part, overlaps included."""
    offset = -1
    while (offset := text.find(part, offset + 1)) >= 0:
        yield offset


def matches_at(starts: tuple[str, ...], pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """As `pattern.finditer`, for a pattern whose matches begin with one of the `starts`."""
    end = 0
    for place in sorted(place for start in starts for place in places_of(start, text)):
        if place >= end and (found := pattern.match(text, place)):
            yield found
            end = found.end()
