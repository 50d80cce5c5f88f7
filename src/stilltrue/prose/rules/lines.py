"""`line_drift`: a `file:LINE` points at other code than it did."""

import re
from collections.abc import Iterable

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import Located, NoteContext
from stilltrue.prose.binding.definitions import first_step
from stilltrue.prose.rules import paths
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import name_parts

_SLACK = 2  # lines by which a reader's eye still finds the place
_LEAST_LINE = 8
# A line number outside the mention, as in `a.go:22`-`38`, which would stay behind if the mention's moved.
_FURTHER_NUMBER = regex(
    r"[:L]\d+`(?:\s*(?:[-\u2013\u2014~,/]|\.\.+|to|through|and)\s*`?[:L]?|[-\u2013\u2014]`[^\s`]+:)\d"
    r"|`[:L]\d+(?:-\d+)?`|[ (]:\d|\blines? \d"
)

depends_on = paths.depends_on


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return (f"{mention.file}:{first}" for first, _ in mention.ranges)


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterable[Objection]:
    located = context.locate(mention)
    found = located and located.code is code and _line_drift(context, located, mention)
    return [found] if found else []


def _line_drift(context: NoteContext, located: Located, mention: Mention) -> Objection | None:
    code, (path, *others), since = located
    if others or path not in code.today or not (steps := code.changes(path, since)):
        return None
    first, last = mention.ranges[0]
    then, now = code.lines(path, since), code.lines(path, code.tip)
    # A blank line or a lone bracket is everywhere, so the next line that says something stands for it.
    cited = (
        at
        for at in range(max(first, 1) - 1, min(len(then), last + _SLACK))
        if len(then[at].strip()) >= _LEAST_LINE
    )
    if (at := next(cited, None)) is None:
        return None

    def has_drifted(step: int) -> bool:
        return then[at].strip() not in map(
            bytes.strip, code.lines(path, step)[max(0, at - _SLACK) : at + _SLACK + 1]
        )

    if not has_drifted(code.tip) or (at < len(now) and _is_edited(then, now, at)):
        return None
    shift = _shift(then, now, at)
    said = (
        f"that line is no longer in `{path}`"
        if shift is None
        else f"that code is now at line {first + shift}"
    )
    replacement = _renumbered(context, code, mention, then, now, shift) if shift else None
    about = f"{mention.file}:{first}"
    return Objection(mention, about, said, path, first_step(steps, has_drifted), replacement=replacement)


def _is_edited(then: list[bytes], now: list[bytes], at: int) -> bool:
    """Whether the line was only edited: another stands in its place, between the same neighbours."""
    sides = (slice(max(0, at - 2), at), slice(at + 1, at + 3))
    return any(then[side] == now[side] and len(b"".join(then[side]).strip()) >= _LEAST_LINE for side in sides)


def _shift(then: list[bytes], now: list[bytes], at: int) -> int | None:
    """How far the line has moved, if it, or it with its neighbours, is in one place."""
    places, start = [], 0
    for _ in range(now.count(then[at])):
        places.append(start := now.index(then[at], start))
        start += 1
    if len(places) > 1 or then.count(then[at]) > 1:
        places = [place for place in places if now[place - 1 : place + 3] == then[at - 1 : at + 3]]
    return places[0] - at if len(places) == 1 else None


def _renumbered(
    context: NoteContext, code: WordIndex, mention: Mention, then: list[bytes], now: list[bytes], shift: int
) -> str | None:
    """The mention with its new numbers, if a name beside it confirms the line.

    It may have been wrong at first.
    """
    (first, last), *more = mention.ranges
    beside = (each for each in context.in_sentence(mention) if each.words)
    names = "|".join(re.escape(name_parts(each.name)[-1]) for each in beside if each.name)
    if more or not names or not re.search(rf"(?<!\w)(?:{names})(?!\w)".encode(), then[first - 1]):
        return None
    if _FURTHER_NUMBER.search(context.note.text, *mention.sentence):
        return None
    if last > len(then) or then[first - 1 : last] != now[first - 1 + shift : last + shift]:
        return None
    head, file, numbers = mention.text.rpartition(mention.file)
    if not file or "?" in numbers:  # a web address may spell the file otherwise, or have other numbers
        return None
    moved = {str(first): str(first + shift), str(last): str(last + shift)}
    return (
        head
        + file
        + re.sub(r"\d+", lambda number: moved.get(number[0], number[0]), numbers, count=1 + (last > first))
    )
