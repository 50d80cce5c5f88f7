"""The units that a number may have, in a note or in code."""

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


def scales_of(unit: str) -> tuple[float, ...]:
    """The scales of a unit as it is written, such as "Hours". A word that is no unit has none."""
    return SCALES.get(unit.lower()) or SCALES.get(unit.lower().removesuffix("s"), ())
