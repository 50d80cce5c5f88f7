"""Put our callout into a note's text and take it out again, keeping whatever a person typed there.

Its last line is a comment with a checksum of each line that we wrote. Any other line is the person's.
"""

import base64
import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from stilltrue.vault.frontmatter.block import find_block, line_end_of
from stilltrue.vault.markdown.blocks import unfenced_matches
from stilltrue.vault.review_signs import CALLOUT, CALLOUT_SIGN

OPENING = "> [!warning|stilltrue]"
_TITLE = f"{OPENING} This note may no longer be true"
_LEDGER = re.compile(r"%% stilltrue (\w+)((?: [a-z2-7]{6})*) %%")
_BLANK_LINES = re.compile(r"(?:[ \t]*\r?\n)*")


class _Callout(NamedTuple):
    start: int
    end: int  # before its last line end
    key: str | None
    foreign: list[str]


def callout_key(text: str) -> str | None:
    """The key that the note's callout was written with; "" for one that has none; None for no callout."""
    callouts = _find(text)
    if len(callouts) == 1:
        return callouts[0].key or ""
    return "" if callouts else None


def with_callout(text: str, lines: Sequence[str], key: str) -> str:
    line_end, callouts = line_end_of(text), _find(text)
    ours = [_TITLE, *(f"> {line}".rstrip() for line in lines)]
    sums = dict.fromkeys(_checksum(line) for line in ours if _content(line))
    ours.append(f"> %% stilltrue {key} {' '.join(sums)} %%")
    if not callouts:
        at = _BLANK_LINES.match(text, find_block(text).body_start).end()  # type: ignore[union-attr]
        if text[at - 1] != "\n":  # the frontmatter's closing line is the file's last, and has no line end
            return line_end.join([text, *ours])
        return text[:at] + line_end.join([*ours, "", text[at:]])
    first, *others = callouts
    for callout in reversed(others):
        text = _removed(text, callout)
    kept = [">", *first.foreign] if first.foreign else []
    return text[: first.start] + line_end.join([*ours, *kept]) + text[first.end :]


def without_callout(text: str) -> str:
    for callout in reversed(_find(text)):
        text = _removed(text, callout)
    return text


def _removed(text: str, callout: _Callout) -> str:
    before, after = text[: callout.start], text[callout.end :]
    if callout.foreign:
        return before + line_end_of(text).join(callout.foreign) + after
    if not after:
        return before.removesuffix("\n").removesuffix("\r")
    return before + re.sub(r"\A(?:\r?\n){1,2}", "", after)


def _find(text: str) -> list[_Callout]:
    if CALLOUT_SIGN not in text:
        return []
    return [_read(found) for found in unfenced_matches(CALLOUT, text, find_block(text).body_start)]


def _read(found: re.Match[str]) -> _Callout:
    source = found[0].removesuffix("\r")
    ledger = _LEDGER.search(source)
    ours = {_checksum(_TITLE), *(ledger[2].split() if ledger else ())}
    lines = _LEDGER.sub("", source).replace("\r\n", "\n").split("\n")
    if _checksum(lines[0]) not in ours:
        lines[0] = "> " + lines[0].partition("]")[2].removeprefix(_TITLE[len(OPENING) :]).lstrip("+- ")
    foreign: list[str] = []
    gap = False
    for line in lines:
        if not _content(line):
            gap = True
        elif _checksum(line) not in ours:
            foreign += [">", line] if gap and foreign else [line]
            gap = False
    return _Callout(found.start(), found.start() + len(source), ledger and ledger[1], foreign)


def _content(line: str) -> str:
    # Markdown formatters change spaces and escapes.
    return re.sub(r"[\s\\]", "", line[1:])


def _checksum(line: str) -> str:
    return base64.b32encode(hashlib.sha256(_content(line).encode()).digest())[:6].decode().lower()
