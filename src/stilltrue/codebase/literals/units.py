"""The units that a number may have, in a note or in code."""

import re

SECONDS_IN: dict[str, float] = {
    **dict.fromkeys(("ms", "milli", "millisecond"), 1e-3),
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("m", "min", "minute"), 60),
    **dict.fromkeys(("h", "hour"), 3600),
    "day": 86400,
}

# By a unit's name in lower case and in the singular: what code may have multiplied such a number by.
# It holds a duration in seconds or in milliseconds, and "kB" is written for 1,024 bytes too.
SCALES: dict[str, tuple[float, ...]] = {
    **{unit: tuple(each for each in (size, size * 1000) if each != 1) for unit, size in SECONDS_IN.items()},
    "%": (0.01,),
    "k": (1e3, 2**10),
    "kb": (1e3, 2**10),
    "mb": (1e6, 2**20),
    "gb": (1e9, 2**30),
    "kib": (2**10,),
    "mib": (2**20,),
    "gib": (2**30,),
}


def seconds_in(unit: str) -> float | None:
    """The length of a unit of time as it is written, such as "Hours"."""
    return SECONDS_IN.get(unit.lower()) or SECONDS_IN.get(unit.lower().removesuffix("s"))


def unit_in_name(name: str) -> float | None:
    """The length of the unit of time that ends a name, as in `WAIT_SECONDS` and `waitMs`."""
    last = re.split(r"[_-]|(?<=[a-z])(?=[A-Z])", name)[-1].lower()
    return None if last in ("m", "min", name.lower()) else seconds_in(last)


def scales_of(unit: str) -> tuple[float, ...]:
    """The scales of a unit as it is written, such as "Hours". A word that is no unit has none."""
    return SCALES.get(unit.lower()) or SCALES.get(unit.lower().removesuffix("s"), ())
