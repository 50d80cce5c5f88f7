"""Put our callout into a note's text and take it out again, keeping whatever a person typed there.

Its last line is a comment with a checksum of each line that we wrote. Any other line is the person's.
After those checksums come the ids of what it reports, each with checksums of the lines that show it. A
conflict that was resolved by hand can leave the comment of one report under the lines of another.
"""

import base64
import hashlib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from stilltrue.patterns import regex
from stilltrue.review.callouts.echoes import is_echo, without_names
from stilltrue.review.callouts.heading_links import LINK_AT_END
from stilltrue.vault.frontmatter.block import find_block, line_end_of
from stilltrue.vault.markdown.blocks import unfenced_matches
from stilltrue.vault.note import parse_note
from stilltrue.vault.review_signs import CALLOUT, CALLOUT_SIGN, report_words

OPENING = "> [!warning|stilltrue]"
_TITLE = f"{OPENING} This note may no longer be true"
_LEDGER = regex(r"%% stilltrue (\w+)((?: [a-z2-7]{6})*) %%")
_NEXT_ID = "xxxxxx"  # in place of a checksum. The first release's callouts name no ids
_START_CHARACTERS = 15
_BLANK_LINES = regex(r"(?:[ \t]*\r?\n)*")


class _Callout(NamedTuple):
    start: int
    end: int  # before its last line end
    key: str | None
    sums: set[str]
    named: set[str] | None  # the checksums of the ids whose lines are there
    ours: list[str]
    foreign: list[str]


def callout_key(text: str) -> str | None:
    """The key that the note's callout was written with; "" for one that has none; None for no callout."""
    callouts = _find(text)
    if len(callouts) == 1:
        return callouts[0].key or ""
    return "" if callouts else None


def callout_lines(text: str) -> list[str]:
    """Return the lines that we wrote in the note's callout."""
    return [line for callout in _find(text) for line in callout.ours]


def named_in_callout(text: str, ids: Iterable[str]) -> set[str] | None:
    """Those of `ids` that the callout reports. None if there is no callout, or it does not tell."""
    named = [callout.named for callout in _find(text) if callout.named is not None]
    return {each for each in ids if any(_id_sum(each) in sums for sums in named)} if named else None


def with_callout(
    text: str,
    lines: Sequence[str],
    key: str,
    showing: Mapping[str, Sequence[str]] | None = None,
    exact: Collection[str] = (),
) -> str:
    """Return the text with a callout of these lines.

    `showing` has, for each id, the lines without which a reader has not seen it. Their starts must stay as
    they are, and all of those in `exact`.
    """
    ours = [_TITLE, *(f"> {line}".rstrip() for line in lines)]
    sums = list(
        dict.fromkeys(
            _checksum(each) for line in ours if _content(line) for each in (line, without_names(line))
        )
    )
    for report_id, proof in (showing or {}).items():
        sums += [_NEXT_ID, _id_sum(report_id)]
        sums += [_checksum(f"> {line}") if line in exact else _start_sum(line) for line in proof]
    return _with_lines(text, [*ours, f"> %% stilltrue {key} {' '.join(sums)} %%"])


def with_callout_of(text: str, source: str) -> str:
    """With our lines of the callout in `source`."""
    callouts = _find(source)
    return _with_lines(text, callouts[0].ours) if callouts else text


def _with_lines(text: str, ours: list[str]) -> str:
    line_end, callouts, block = line_end_of(text), _find(text), find_block(text)
    if not callouts:
        at = _after_blank_lines(text, block.body_start)
        if block.exists and text[at - 1] != "\n":  # the closing line is the file's last, and has no line end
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


def _after_blank_lines(text: str, at: int) -> int:
    return _BLANK_LINES.match(text, at).end()  # type: ignore[union-attr]


def _find(text: str) -> list[_Callout]:
    """Those that open the body. One further down is the person's copy, unless it is the standing report."""
    if CALLOUT_SIGN not in text:
        return []
    at, leading = find_block(text).body_start, []
    while found := CALLOUT.match(text, _after_blank_lines(text, at)):
        leading.append(_read(found))
        at = found.end()
    return leading or _displaced(text, at)


def _displaced(text: str, start: int) -> list[_Callout]:
    """As when a heading was put above it."""
    note = parse_note("", text.encode())
    sums = set(map(_id_sum, report_words(note)))
    for callout in map(_read, unfenced_matches(CALLOUT, text, start) if note.word("stale_reason") else ()):
        if callout.sums & sums or (callout.key and not sums and callout.named is None):
            return [callout]
    return []


def _read(found: re.Match[str]) -> _Callout:
    source = found[0].removesuffix("\r")
    # The last, as quoted code may look like one.
    ledger = [None, *(each for each in _LEDGER.finditer(source) if _checksum(_TITLE) in each[2])][-1]
    sums = {_checksum(_TITLE), *(ledger[2].split() if ledger else ())}
    bare = source[: ledger.start()] + source[ledger.end() :] if ledger else source
    lines = bare.replace("\r\n", "\n").split("\n")
    if _checksum(lines[0]) not in sums:
        lines[0] = "> " + lines[0].partition("]")[2].removeprefix(_TITLE[len(OPENING) :]).lstrip("+- ")
    own = _own_lines(lines, sums, ledger[2] if ledger else "", found)
    foreign: list[str] = []
    gap = False
    for line in lines:
        if not _content(line):
            gap = True
        elif line not in own:
            foreign += [">", line] if gap and foreign else [line]
            gap = False
    ours = [_TITLE, *(line for line in lines[1:] if not _content(line) or line in own)]
    while not _content(ours[-1]):
        ours.pop()
    ours += [f"> {ledger[0]}"] if ledger else []
    key, named = (ledger[1], _named(ledger[2], lines)) if ledger else (None, None)
    return _Callout(found.start(), found.start() + len(source), key, sums, named, ours, foreign)


def _own_lines(lines: list[str], sums: set[str], ledger: str, found: re.Match[str]) -> set[str]:
    forms = {line: {_checksum(line), _checksum(without_names(line))} for line in lines}
    own = {line for line in lines if forms[line] & sums}
    if set(ledger.partition(_NEXT_ID)[0].split()).difference(*forms.values()):  # some line was changed
        rest = found.string[found.end() :]
        own.update(line for line in lines if is_echo(line, rest))
    return own


def _named(sums: str, lines: list[str]) -> set[str] | None:
    groups = [group.split() for group in sums.split(_NEXT_ID)[1:]]
    present = {*map(_start_sum, lines), *map(_checksum, lines)}
    return {group[0] for group in groups if group and present.issuperset(group[1:])} if groups else None


def _start_sum(line: str) -> str:
    """Only the start, so that a remark at the end of the line changes nothing."""
    return _id_sum(re.sub(r"\W", "", line)[:_START_CHARACTERS])


def _id_sum(report_id: str) -> str:
    return _checksum(f"> %% {report_id}")


def _content(line: str) -> str:
    # Markdown formatters change spaces and escapes, and Obsidian a link whose heading is renamed.
    return re.sub(r"[\s\\]", "", LINK_AT_END.sub("", line)[1:])


@lru_cache(maxsize=2**8)
def _checksum(line: str) -> str:
    return base64.b32encode(hashlib.sha256(_content(line).encode()).digest()[:5])[:6].decode().lower()
