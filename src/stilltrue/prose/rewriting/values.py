"""Write a name's new value into a sentence that gives the old one."""

import re
from bisect import bisect_right
from typing import NamedTuple

from stilltrue.codebase.literals.bindings import UNSET, Value, Values, seconds_per_unit
from stilltrue.patterns import regex
from stilltrue.prose.fixes import Rewrite
from stilltrue.prose.rewriting.markup import as_text
from stilltrue.prose.rewriting.numbers import WrittenNumber, numbers_in
from stilltrue.prose.text.claims import line_around
from stilltrue.prose.text.literals import Spelled
from stilltrue.prose.text.mentions import Mention

# What stands between a number and the same in another unit, as in "30000 (30s)".
_GLOSS = regex(r"[`*;\s]*(?:[(（=≈~/—–#]|//|, i\.e\.,?|, or)[`*\s(=≈~]*(?:about |i\.e\.,? )?")  # noqa: RUF001
_BOUND = regex(
    r"(?:\b(?:min|max|range|clamp|between|least|most|cap|floor|ceiling)[^|\d]{0,14}|[\u2013<>≤≥.]=?\s?)\Z"
)
_BOUND_AFTER = regex(r" ?\w{0,3} (?:max|maximum|minimum)\b")
_RANGE = regex(r"(?<![\w.-])(\d+(?:\.\d+)?)`?(?: ?[-\u2013] ?|\.\.=?| to )`?(\d+(?:\.\d+)?)(?![\d-])")
_GROUPED_OR_STRESSED = regex(r"[1-9]\d{0,2}([^\d,])\d{3}|\d+_\Z")
_LONGEST_SENTENCE = 2000  # each name in it is held against each number
_SWITCH = regex(
    r"\b(?:true|false|opt[- ](?:in|out)|(?:on|off|enabled|disabled) (?:by default|unless))\b", re.I
)


class Quantity(NamedTuple):
    """A number in code. A duration knows its unit."""

    number: float
    seconds_per_unit: float | None = None

    @property
    def size(self) -> float:
        return round(self.number * (self.seconds_per_unit or 1), 9)


def value_rewrites(
    text: str, mention: Mention, passage: list[Mention], said: Spelled, before: Values, now: Values
) -> tuple[Rewrite, ...]:
    """Rewrite the value that is said of a mention. `before` and `now` each hold one literal."""
    value, binding = next(iter(now.items()))
    if mention.sentence[1] - mention.sentence[0] > _LONGEST_SENTENCE:
        return ()
    if text.startswith("`, `", said.end):
        return ()  # it is one of several choices
    if value in UNSET.values():
        return ()  # the default is then mostly worked out elsewhere
    if said.value in UNSET.values():
        # A unit or a remark after the old value would not fit the new one.
        is_alone = re.match(r"[`*_]*[ \t]*(?:[|).,;\r\n]|\Z)(?!\d)", text[said.end : said.end + 12])
        is_plain = binding.spelling.isascii() and re.fullmatch(r"[\w.]+", binding.spelling)
        return as_text(text, [(said.start, said.end, binding.spelling)]) if is_alone and is_plain else ()
    if isinstance(value, str):
        return as_text(text, _string_rewrites(text, mention, said, value))
    if said.is_loose and (digits := _GROUPED_OR_STRESSED.match(text, said.start, said.end + 1)):
        is_whole = value == int(value) and not seconds_per_unit(binding.spelling)
        new = f"{int(value):,}".replace(",", digits[1] or "")
        return ((said.start, said.end, new),) if is_whole else ()
    if said.start >= mention.sentence[1]:  # the default stands on a line of its own
        mention = mention._replace(sentence=line_around(text, said.start))
    if re.search(r"\*|<<", text[said.start : said.end]):  # a quoted product, such as `64 * 1024`
        others = [*numbers_in(text, said.end, mention.sentence[1])]
        is_whole = said.start > mention.start and not seconds_per_unit(binding.spelling)
        return as_text(text, [(said.start, said.end, binding.spelling)]) if is_whole and not others else ()
    return _number_rewrites(text, mention, passage, said.start, quantity_of(before), quantity_of(now))


def quantity_of(readings: Values) -> Quantity:
    unit = seconds_per_unit(next(iter(readings.values())).spelling)
    numbers = [each for each in readings if not isinstance(each, str)]
    # The other reading of a duration is in seconds.
    return Quantity((max if unit and unit < 1 else min)(numbers, key=abs), unit)


def _string_rewrites(text: str, mention: Mention, said: Spelled, new: Value) -> list[Rewrite]:
    old = text[said.start : said.end]
    rest = f"{text[mention.sentence[0] : said.start]} {text[said.end : mention.sentence[1]]}"
    if old.lower() in ("true", "false"):
        is_explained = _SWITCH.search(rest)  # and the explanation would now say the opposite
        return (
            [] if is_explained else [(said.start, said.end, str(new).title() if old.istitle() else str(new))]
        )
    quotes = text[said.start - 1 : said.start]
    is_repeated = old and re.search(rf"(?<![\w-]){re.escape(old)}(?![\w-])", rest.replace(mention.text, ""))
    is_template = re.search(r"[{\\]|\$\(", str(new))  # the code goes on to work out another string
    if (
        old != said.value
        or is_repeated
        or is_template
        or (quotes in str(new) if quotes in "\"'" else not new)
    ):
        return []
    return [(said.start, said.end, str(new))]


def _number_rewrites(
    text: str, mention: Mention, passage: list[Mention], start: int, old: Quantity, new: Quantity
) -> tuple[Rewrite, ...]:
    """Rewrite the number at an offset, and wherever else the sentence gives it for the same name."""
    numbers = [*numbers_in(text, min(start, mention.sentence[0]), mention.sentence[1])]
    own = next((each for each in numbers if each.span[0] == start), None)
    if own is None or (factor := _factor(own, old, new)) is None:
        return ()
    number = own.number * factor if old.number else factor
    for low, high in _RANGE.findall(text, *line_around(text, start)):
        if float(low) <= own.number <= float(high) and not float(low) <= number <= float(high):
            return ()  # the line would contradict itself
    rewrites = own.rewritten(number)
    names = [each for each in passage if each.sentence == mention.sentence and (each.name or each.words)]
    names = [each for each in names if not each.file or each.name]
    for other in (each for each in numbers if each is not own):
        first, second = sorted((own, other), key=lambda each: each.span)
        is_gloss = any(
            _GLOSS.fullmatch(text, end, second.span[0]) for end in (first.span[1], first.found.end())
        )
        is_same = bool(other.readings & {old.number, old.size, *own.readings - {own.number}})
        if not is_gloss and (not is_same or _is_said_of_another(other, mention, names)):
            continue
        if _BOUND_AFTER.match(text, other.span[1]):
            return ()
        # A small number, or a bound, may be the same by chance.
        is_unsure = other.readings <= {0, 1, 2} or _BOUND.search(text, mention.sentence[0], other.span[0])
        again = other.rewritten(other.number * factor) if is_same and old.number else None
        if rewrites is None or again is None or (is_unsure and not is_gloss):
            return ()
        rewrites += again
    return as_text(text, rewrites or [])


def _factor(own: WrittenNumber, old: Quantity, new: Quantity) -> float | None:
    """By how much the written number grows, or for a zero what it becomes. None if its unit is unclear."""
    if own.seconds_per_unit and new.seconds_per_unit:
        return new.size / own.seconds_per_unit / (own.number or 1)
    if old.seconds_per_unit != new.seconds_per_unit or (not old.number and own.seconds_per_unit):
        return None
    return new.number / (old.number or 1)


def _is_said_of_another(number: WrittenNumber, mention: Mention, names: list[Mention]) -> bool:
    """Whether another name is the last before the number, or else the first after it."""
    earlier = bisect_right(names, number.span[0], key=lambda each: each.start)
    return bool(names) and names[max(earlier - 1, 0)] != mention
