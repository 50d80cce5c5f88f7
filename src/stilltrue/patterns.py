"""Quick ways to search text. A regular expression is compiled when first used, as a run needs few of them."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate, repeat
from typing import Any, AnyStr, TypeAlias, cast

import stringzilla

_LONGEST_HEAD = 300
_MOST_GLANCES, _LONGEST_GLANCE = 12, 4000  # more would take longer than compiling

# As `bytes.find` and `in`, and ten times as quick on a source file.
find_bytes: Callable[[bytes, bytes, int], int] = stringzilla.find
has_bytes: Callable[[bytes, bytes], bool] = stringzilla.contains

_Needs: TypeAlias = "list[list[str | _Needs]]"  # for each alternative, all the words and groups that it needs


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


_PIECE = regex(
    r"(?P<group>\((?:\?i?:|\?P<\w+>|(?!\?)))|(?P<aside>\()|(?P<optional>\)(?:[?*]|\{[0,]))|(?P<end>\))|(?P<or>\|)"
    r"|\\(?:[xuUN\d][\w{} -]*|.)|\[\^?\]?(?:\\.|[^]])*\]|\{?[\d,]*\}|(?P<text>(?:[^\\()[|?*+{.^$](?![?*{]))+)"
)


class _SeldomFound(_Deferred):
    _glances = 0

    def __getattr__(self, name: str) -> Any:
        def find(text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
            self._glances += 1
            is_quick = self._glances <= _MOST_GLANCES and min(end, len(text)) - start <= _LONGEST_GLANCE
            if is_quick and not may_match(self.pattern, text[start:end]):
                return None
            return cast("re.Match[str] | None", _Deferred.__getattr__(self, name)(text, start, end))

        is_search = name in ("search", "match", "fullmatch")
        return find if is_search and "_compiled" not in self.__dict__ else super().__getattr__(name)


def seldom_found(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `regex`, but a few short texts that lack the pattern's words are answered without compiling it.

    The edit hook tries fifty cues on a sentence or two, and compiling them took a sixth of its time.
    """
    return cast("re.Pattern[str]", _SeldomFound(pattern, flags))


def may_match(pattern: str, text: str) -> bool:
    """False only if the text lacks words that every match has. The pattern must not be a verbose one."""
    text = _caseless(text)

    def has(needs: _Needs) -> bool:
        return any(all(each in text if isinstance(each, str) else has(each) for each in way) for way in needs)

    return has(_needs(pattern))


@cache
def _needs(pattern: str) -> _Needs:
    groups: list[tuple[_Needs, bool]] = [([[]], True)]  # the open ones, each with whether it takes up text
    for piece in _PIECE.finditer(pattern):
        match piece.lastgroup:
            case "text":
                groups[-1][0][-1].append(_caseless(piece[0]))
            case "or":
                groups[-1][0].append([])
            case "group" | "aside":
                groups.append(([[]], piece.lastgroup == "group"))
            case "end" | "optional":
                inner, takes_text = groups.pop()
                if takes_text and piece.lastgroup == "end":
                    groups[-1][0][-1].append(inner)
    return groups[0][0]


def _caseless(text: str) -> str:
    """To `re.IGNORECASE`, Turkish `ı` and `İ` are an `i`."""  # noqa: RUF002
    return text.lower() if text.isascii() else text.casefold().upper().casefold().replace("\u0307", "")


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


def finder(part: AnyStr, text: AnyStr) -> Callable[[AnyStr, AnyStr, int], int]:
    """The quickest `find` for these. StringZilla counts offsets in bytes, and crashes on a lone surrogate."""
    is_bytewise = isinstance(text, bytes) or (text.isascii() and part.isascii())
    return cast("Callable[[AnyStr, AnyStr, int], int]", stringzilla.find if is_bytewise else str.find)


def places_of(part: AnyStr, text: AnyStr) -> Iterator[int]:
    """Each offset at which the text has the part, overlaps included."""
    offset, find = -1, finder(part, text)
    while (offset := find(text, part, offset + 1)) >= 0:
        yield offset


def matches_at(starts: Iterable[str], pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """As `pattern.finditer`, for a pattern whose matches begin with one of the `starts`.

    Those are ASCII, and in lower case if the pattern ignores case.
    """
    end, plain = 0, text.encode("ascii", "replace")
    plain = plain.lower() if pattern.flags & re.IGNORECASE else plain
    for place in sorted(place for start in starts for place in places_of(start.encode(), plain)):
        if place >= end and (found := pattern.match(text, place)):
            yield found
            end = found.end()


def matches_on_lines(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """As `pattern.finditer`, for a pattern that starts with `^` and stays within its line."""
    starts = accumulate((len(line) + 1 for line in text.split("\n")[:-1]), initial=0)
    return filter(None, map(pattern.match, repeat(text), starts))
