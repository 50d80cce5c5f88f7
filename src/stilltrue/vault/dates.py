"""Dates as people write them, whatever the machine's locale."""

import re
from datetime import date
from functools import lru_cache

_MONTHS = "january february march april may june july august september october november december"
_TIME = r"(?:(?:T|,? (?:at )?)\d{1,2}:?\d\d.*)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4})"
_SPELLINGS = (
    _YEAR + r"[-/. ](?P<month>\d{1,2}|[a-z]{3,9})[-/. ](?P<day>\d{1,2})",
    _YEAR + r"(?P<month>\d\d)(?P<day>\d\d)",
    _YEAR + r"[年년] ?(?P<month>\d{1,2})[月월] ?(?P<day>\d{1,2})[日일]",
    r"(?P<day>\d{1,2})\. ?(?P<month>\d{1,2})\. ?" + _YEAR,
    r"(?P<day>\d{1,2})(?P<either_order>[-/])(?P<month>\d{1,2})[-/]" + _YEAR,
    _WEEKDAY + _DAY + r"\.?[- ](?:of )?(?P<month>[a-z]{3,9})\.?,?[- ]" + _YEAR,
    _WEEKDAY + r"(?P<month>[a-z]{3,9})\.? " + _DAY + ",? " + _YEAR,
)


def read_date(value: object) -> date:
    """Raises ValueError, with the cause, for anything that is not plainly one day."""
    return _read(" ".join(str(value).strip("[]'").split()))


@lru_cache(maxsize=2**12)
def _read(text: str) -> date:
    for spelling in _SPELLINGS:
        if found := re.fullmatch(spelling + _TIME, text, re.IGNORECASE):
            day, month = int(found["day"]), _month(found["month"])
            if "either_order" in found.groupdict() and day != month:
                if day <= 12 and month <= 12:
                    raise ValueError(f"`{text}` could be day first or month first")
                day, month = max(day, month), min(day, month)
            try:
                return date(int(found["year"]), month, day)
            except ValueError:
                break
    raise ValueError(f"`{text[:40]}` is not a date")


def _month(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return next(
        (number for number, name in enumerate(_MONTHS.split(), 1) if name.startswith(text.lower())), 0
    )
