"""How a key, a table or a column is written, and which one a spelling means."""

import json
import re
from collections.abc import Iterable, Sequence

from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.patterns import regex

_INDEX = regex(r"\[\d+\]")
_STEP = regex(r"\[\d+\]|[^.\[\]/]+")
_SQL_KEYWORD = regex(r"(table|column|view|index|function|procedure|trigger|type) (?=\S)")


def written(parts: Iterable[str]) -> str:
    """`bin[0].path`, with quotes around a key that could be taken for several."""
    return "".join(map(_written, parts)).removeprefix(".")


def _written(part: str) -> str:
    if _INDEX.fullmatch(part):
        return part
    return f".{part}" if re.fullmatch(r"[\w$@/:-]+", part) else f".{json.dumps(part, ensure_ascii=False)}"


def steps(spelling: str) -> list[str]:
    """Quotes and the kind of separator aside, as people leave them out or choose their own."""
    found = (
        step.strip() for step in _STEP.findall(re.sub("[\"'`]", "", spelling).replace("::", ".").strip(" :"))
    )
    return [f"[{step}]" if step.isdigit() else step for step in found if step]


def resolve(spelling: str, symbols: Sequence[Symbol], is_sql: bool) -> list[Symbol]:
    """By the whole name, else by its end, else with the positions in lists left out."""
    spelling = spelling.strip()
    if is_sql:
        spelling = spelling.lower().removesuffix("()")
        if keyword := _SQL_KEYWORD.match(spelling):
            spelling, symbols = spelling[keyword.end() :], [s for s in symbols if s.kind == keyword[1]]
    wanted = steps(spelling)
    if not wanted:
        return []
    word = wanted[-1].strip("[]")
    named = [
        (steps(name), symbol)
        for symbol in symbols
        if word in (name := symbol.identity[0].lower() if is_sql else symbol.name)
    ]
    size = len(wanted)
    return (
        [symbol for own, symbol in named if own == wanted]
        or [symbol for own, symbol in named if own[-size:] == wanted]
        or [symbol for own, symbol in named if own[-1:] == wanted[-1:] and _keys(own)[-size:] == wanted]
        # A file may leave the default schema unsaid.
        or [symbol for own, symbol in named if is_sql and own == wanted[1:]]
    )


def _keys(steps: list[str]) -> list[str]:
    return [step for step in steps if not _INDEX.fullmatch(step)]
