"""The values that a note gives for a name, where they stand, and how plainly it states them."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import chain, repeat
from typing import NamedTuple

from stilltrue.codebase.literals.bindings import Value
from stilltrue.patterns import regex
from stilltrue.prose.cues import asides, values
from stilltrue.prose.cues.cue import Cue
from stilltrue.prose.rules.asides import aside_cue, found_in, other_subject_cue, starting
from stilltrue.prose.text.commands import flag_in
from stilltrue.prose.text.literals import Spelled, all_values, assigned_values, first_values, loose_values
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import name_parts
from stilltrue.prose.text.tables import column_titles, row_cells
from stilltrue.prose.text.traced import Traced


class Tone(IntEnum):
    NEARBY = 0  # it only stands by the name
    ASSIGNED = 1  # as in `LIMIT = 3`: a claim of a constant, but of a setting as often an example
    PLAIN = 2


class Statement(NamedTuple):
    tone: Tone
    spelled: Spelled
    cue: Cue | None = None  # the one that keeps it from being a claim


Stated = dict[Value, Statement]

_REACH = 70
_DEFAULT_WORDS = values.DEFAULT.words("default")
_DEFAULT_IS_WORDS = values.DEFAULT_IS.words("default") + values.DEFAULT_IS.words("current")
_LEADING = regex(r"(?<![\w.])([\d,._]+ ?[^\s`(]*(?: [^\s`(]+)?)[ *`]*\([^`()]{0,12}`\Z")
_CLOSED = regex(r"[`*]*(?: \w+)?[`*]*\s*(?:[(),;（）。—]|\.(?!\d)|$)(?!\s*(?:or |`?\d))")  # noqa: RUF001
_VALUE_SIGN = regex(r"""[\d"'`]|rue|alse""")
_ITS_FILE = regex(r"\A[\s*]*(?:\((?:in )?`?\0`?\)|(?:in|from|at) `?\0`?)|(?<=\()`?\0`?[,:] ")
_MORE_NAMES = regex(r"`, `[^`\n]+`,? (?:and |or )?`")
_WRAP = regex(r"(?:(?<!\s)\s*)?\n[ \t>]*")
_ENTRY_LEAD = regex(r"\ufeff?(?:#+|(\s*)[-*+]) \**`?")
_NEXT_ENTRY = regex(r"\n(?:#|```|~~~|[ \t]*(?:[-*+] )?\**`[^`\n]+`\**(?::|\s*\n))")
_LABEL_SIGNS = regex(r"^[ \t]*(?:[-*+] |\| ?)?[*_]*(?=\w)", re.MULTILINE)
_TABLE_OF_ONE_ROW = regex(r"\n\|[ :]*-[-| :]*\r?\n(\|.*+)(?!\n\|)")
_FARTHEST_DEFAULT = 800


def setting_in(mention: Mention) -> str:
    """The last part of the mention's name. A flag and a key with hyphens are no symbols, but have values."""
    if mention.name or mention.file:
        return name_parts(mention.name)[-1]
    return flag if (flag := flag_in(mention.text)) in mention.words else mention.text


def stated(text: str, mention: Mention, neighbours: list[Mention]) -> Stated:
    """The values in the span itself, or else those that stand by it and before the next name."""
    said = _stated(text, mention, neighbours)
    if not any(each.tone for each in said.values()):
        said |= {each.value: Statement(Tone.PLAIN, each) for each in default_below(text, mention)}
    if flag_in(mention.text) not in ("", mention.text):
        return {
            value: each._replace(spelled=each.spelled._replace(is_loose=True)) for value, each in said.items()
        }
    return said


def may_speak_of_default(text: str) -> bool:
    """As the cue `DEFAULT` tells, and far sooner."""
    return any(map(text.lower().__contains__, _DEFAULT_WORDS))


def default_below(text: str, mention: Mention) -> list[Spelled]:
    """The default that is given under a heading or a list's item that is only the name."""
    lead = text[mention.passage[0] : mention.start]
    end = text.find("\n", mention.end)
    is_entry = _ENTRY_LEAD.fullmatch(lead)
    if (
        not is_entry
        or end < 0
        or re.search(r"`|\w" if mention.is_loose else "`", text[mention.end + 1 : end])
    ):
        return []
    below = text[end : end + _FARTHEST_DEFAULT]
    ending = _NEXT_ENTRY if is_entry[1] is None else re.compile(rf"\n(?!{is_entry[1]}[ \t]|\r?\n)")
    below = ending.split(below, maxsplit=1)[0]
    rest = _default_cell(text, end, end + len(below)) or _default_words(text, end, below)
    return [each._replace(is_loose=True) for each in _any_values(rest)] if rest else []


def _default_cell(text: str, start: int, end: int) -> Traced | None:
    """The cell in the Default column of a table that has one row."""
    if not (table := _TABLE_OF_ONE_ROW.search(text, start, end)):
        return None
    titled = zip(column_titles(text, *table.span(1)), row_cells(text, *table.span(1)), strict=False)
    return next((cell for title, cell in titled if found_in(title, values.DEFAULT)), None)


def _default_words(text: str, start: int, below: str) -> Traced | None:
    """What follows "default" at the start of a line, or else anywhere before another name."""
    pattern = values.DEFAULT_IS.pattern
    labels = (pattern.match(below, line.end()) for line in _LABEL_SIGNS.finditer(below))
    if not (default := next(filter(None, labels), None) or pattern.search(re.split(r"(?<=.)`", below)[0])):
        return None
    rest = Traced.of(text, start + default.end(), start + len(below)).lstrip("*_|: ")
    return rest.cut(0, len(re.split(r"[\r\n|]", rest.text)[0].rstrip()))


def _any_values(words: Traced) -> list[Spelled]:
    """The value that the words start with, in whatever spelling."""
    strict = first_values(words)[0]
    return [
        *strict,
        *(each for each in loose_values(words) if all(each.value != other.value for other in strict)),
    ]


def _stated(text: str, mention: Mention, neighbours: list[Mention]) -> Stated:
    own, (start, end) = setting_in(mention), mention.sentence
    lead = _unwrapped(Traced.of(text, max(start, mention.start - 4 * _REACH), mention.start))
    if inside := mention.text != mention.name and [*assigned_values(text, mention, own)]:
        if found_in(lead.text, asides.CASE) and not values.DEFAULT.pattern.search(text, start, end):
            return {}
        tone, cue = _tone_inside(lead.text, text[mention.end : end])
        return {each.value: Statement(tone, each, cue) for each in inside}
    if not mention.text.removesuffix("()").endswith(own) and flag_in(mention.text) != own:
        return {}
    if text.startswith("`, `", mention.end) and (
        lead.text.endswith("`, `") or _MORE_NAMES.match(text, mention.end)
    ):
        return {}  # it is one of a list
    is_value = values.NAME_IS_SPAN.pattern.fullmatch
    later = [each for each in neighbours if each.start > mention.end and (each.words or each.file)]
    if later and not later[0].file and is_value(text, mention.end, later[0].start):
        del later[0]
    near_end = min(end, mention.end + _REACH, *(each.start - 1 for each in later[:1]))
    leading = _leading(lead)
    said: Stated = {}
    if _VALUE_SIGN.search(text[mention.end : near_end].lstrip("`")) or leading.text:
        near = Traced.of(text, mention.end, near_end).lstrip("`")
        near = near.sub(asides.FORMER_VALUE.pattern).sub(asides.NO_VALUE.pattern)
        said = {
            each.value: Statement(Tone.NEARBY, each) for each in (*all_values(near), *all_values(leading))
        }
    found = [*_beside(own, lead.text, _up_to_next_name(text, mention, later)), *_in_row(text, mention)]
    if leading.text:
        found += _statements(Tone.PLAIN, first_values(leading)[0], found_in(lead.text, asides.HEDGE))
    for each in sorted(found, key=lambda each: each.tone):
        if not each.cue or each.spelled.value in said:
            said[each.spelled.value] = each
    return said


def _statements(tone: Tone, readings: Iterable[Spelled], unless: Cue | None = None) -> list[Statement]:
    return [Statement(Tone.NEARBY if unless else tone, each, unless) for each in readings]


def _leading(lead: Traced) -> Traced:
    """The number before a name in brackets, as in "30 s (`wait_secs`)", or no text."""
    found = "(" in lead.text[-14:] and _LEADING.search(lead.text, max(0, len(lead.text) - 40))
    if not found or found_in(lead.text[: found.start()], asides.LABEL):
        return lead.cut(0, 0)
    return lead.cut(*found.span(1))


def _tone_inside(before: str, after: str) -> tuple[Tone, Cue | None]:
    """The tone of an assignment in a code span, and the cue that keeps it from being a claim."""
    if cue := found_in(before, asides.ORDER, asides.HEDGE) or starting(after, asides.ARROW_TO_VALUE):
        return Tone.NEARBY, cue
    if found_in(before[-16:], values.DEFAULT) or starting(after, values.DEFAULT_AFTER_ASSIGNMENT):
        return Tone.PLAIN, None
    cue = aside_cue(before, after, has_verb=False)
    return Tone.NEARBY if cue else Tone.ASSIGNED, cue


def _up_to_next_name(text: str, mention: Mention, later: list[Mention]) -> Traced:
    """The rest of the passage, with `\\0` for each file."""
    files, start = [], mention.end
    for each in later:
        if not each.file or each.name:
            end = each.start
            break
        files.append((each.start - mention.end, each.end - mention.end))
        start = each.end
    else:
        end = start + len(text[start : mention.passage[1]].partition("```")[0])
    return _unwrapped(Traced.of(text, mention.end, end).replaced(files, "\0")).lstrip("`")


def _unwrapped(words: Traced) -> Traced:
    return words.sub(_WRAP, " ") if "\n" in words.text else words


def _beside(name: str, before: str, after: Traced) -> Iterator[Statement]:
    """The values that follow the name, either at once or as its default."""
    may_be_default = any(map(after.text.lower().__contains__, _DEFAULT_IS_WORDS))
    for default in values.DEFAULT_IS.pattern.finditer(after.text) if may_be_default else ():
        cue = other_subject_cue(name, after.text[: default.start()], default[0])
        readings = _any_values(after.cut(default.end()))
        yield from _statements(Tone.PLAIN, readings, cue or aside_cue(before, "", has_verb=False))
    after = after.sub(_ITS_FILE, count=1) if "\0" in after.text else after
    if not (link := values.NAME_IS.pattern.match(after.text)):
        return
    words = after.cut(link.end())
    readings, unit, rest = first_values(words)
    if link["verb"]:
        readings = _any_values(words)
    if not readings or starting(rest, values.DEFAULT_AFTER_VALUE):
        yield from _statements(Tone.PLAIN, readings)
        return
    cue = (
        starting(words.text, asides.COUNT)
        or aside_cue(before, f" {unit}".rstrip() + rest, has_verb=bool(link["verb"]))
        or found_in(before, asides.HEDGE, asides.ORDER)
        or starting(rest, asides.ARROW_TO_VALUE)
    )
    is_case = link["bare"] is not None or ("(" not in link[0] and found_in(before, asides.CONDITION))
    is_plain = (link["verb"] or _CLOSED.match(rest)) and not is_case
    yield from _statements(Tone.PLAIN if is_plain else Tone.ASSIGNED, readings, cue)


def _in_row(text: str, mention: Mention) -> list[Statement]:
    """The value in a row where the name has a cell to itself: the default, or else the only value."""
    row = mention.passage[0], mention.sentence[1]
    cells = row_cells(text, *row)
    if not cells or mention.text not in (cell.text.strip("`* ") for cell in cells):
        return []
    titled = [*zip(chain(column_titles(text, *row), repeat("")), cells, strict=False)]
    titled = [(title, cell) for title, cell in titled if mention.text not in cell.text]
    if defaults := [each for each in titled if found_in(each[0], values.DEFAULT, values.CURRENT_COLUMN)]:
        cells = [cell for title, cell in defaults if not found_in(title, values.FORMER_COLUMN)]
        cells.sort(key=lambda cell: not first_values(cell)[0])
        return _statements(Tone.PLAIN, next(filter(None, map(_any_values, cells)), []))
    valued = [(title, cell) for title, cell in titled if first_values(cell)[0]]
    valued = [(title, cell) for title, cell in valued if not found_in(title, values.TYPE_COLUMN)]
    numbers = [
        (title, cell) for title, cell in valued if cell.text[0] != "`" or cell.text[1].isdigit()
    ] or valued
    if len(numbers) != 1:
        return []
    title, cell = numbers[0]
    tone = Tone.PLAIN if values.VALUE_COLUMN.pattern.fullmatch(title) else Tone.ASSIGNED
    return _statements(tone, first_values(cell)[0], found_in(title, values.OTHER_COLUMN, asides.HEDGE))
