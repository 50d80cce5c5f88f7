"""Lists, counts and other people's text, as messages give them."""

from collections.abc import Iterable

from stilltrue.patterns import regex

_CONTROL = regex(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Notes, file names, code and commit subjects must not steer the terminal."""
    return _CONTROL.sub("", text)


def in_words(verdict: str) -> str:
    """A stored word such as `symbol_missing`, for a person. `--json` and piped tables keep it as it is."""
    return verdict.replace("_", " ")


def listed(items: Iterable[str], most: int = 10) -> str:
    """Items for the end of a message, one a line."""
    lines = list(items)
    more = [f"and {len(lines) - most} more"] if len(lines) > most else []
    return "".join(f"\n  {line}" for line in lines[:most] + more)


def some(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
