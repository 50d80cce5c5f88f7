"""The one definition that a name meant on some day, and where that has gone since."""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.symbols.sources import SourceFile, has_symbols
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.codebase.tracking.location import sight
from stilltrue.prose.text.spans import name_parts

MOST_FILES_PARSED = 12
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".pyi", ".d.ts")  # they announce what another file defines


class Definition(NamedTuple):
    path: str
    symbol: Symbol
    step: int  # of the version in which it was seen


class Fate(NamedTuple):
    """What became of a definition."""

    places: list[Definition]  # the first, and then one for each time that it was moved or renamed
    lost: int | None  # the step after which it cannot be found

    def at(self, code: WordIndex, step: int) -> Definition | None:
        place = next(place for place in reversed(self.places) if place.step <= step)
        return None if self.lost is not None and self.lost <= step else _again(code, place, step)

    def changes(self, code: WordIndex) -> list[int]:
        return sorted(
            {step for place in self.places for step in code.changes(place.path, place.step)}
            | {place.step for place in self.places[1:]}
        )


def homes(code: WordIndex, name: str, step: int) -> list[str]:
    """The files that may have defined it. None is parsed."""
    return code.remember(("homes", name, step), lambda: _homes(code, name, step))


def _homes(code: WordIndex, name: str, step: int) -> list[str]:
    *owners, own = name_parts(name)
    # A bare word in a file of settings is as likely any other file's key.
    files = [*filter(has_symbols if owners else language_of, code.suspects(own, step))]
    if owners:
        holding = set(code.suspects(owners[-1], step))
        files = [path for path in files if path in holding or owners[-1] in path.replace("-", "_")]
    # No line tells a key or a column from a use, so settings and schemas are left to their parsers.
    return code.declarers(own, step, files) or [path for path in files if not language_of(path)]


def definitions(code: WordIndex, name: str, files: list[str], step: int) -> list[Definition]:
    """The symbols in these files that the name fits.

    It leaves out a test's helper, and a bare field, which is as likely a local variable or a key of data.
    """
    from stilltrue.codebase.symbols import prefixes, spelling

    found, (*owners, own) = [], name_parts(name)
    for path in files if len(files) <= MOST_FILES_PARSED else ():
        if not (source := code.source(path, step)):
            continue
        is_member = owners and all(map(str.isidentifier, owners)) and not prefixes.fits(owners, path)
        near = source.symbols_near(own, owners[-1] if is_member else "", as_field=bool(owners))
        for symbol in spelling.resolve(name, path, near) if near else ():
            if "tests" not in symbol.parts[:-1] and (symbol.kind != "field" or owners):
                found.append(Definition(path, symbol, step))
    bodies = {each.symbol.parts for each in found if not each.path.endswith(_HEADERS)}
    return [each for each in found if not each.path.endswith(_HEADERS) or each.symbol.parts not in bodies]


def _again(code: WordIndex, definition: Definition, step: int) -> Definition | None:
    source, own = code.source(definition.path, step), definition.symbol.parts[-1]
    if not source or (own.isidentifier() and own.encode() not in source.data):
        return None
    wanted = definition.symbol.identity
    near = source.symbols_near(own, as_field=definition.symbol.kind == "field")
    symbol = next((each for each in near if each.identity == wanted), None)
    return Definition(definition.path, symbol, step) if symbol else None


def fate_of(code: WordIndex, definition: Definition) -> Fate:
    """Follow a definition to today, across each commit that took it from its file."""
    return code.remember(definition, lambda: _fate(code, definition))


def _fate(code: WordIndex, definition: Definition) -> Fate:
    places = [definition]
    while not _again(code, place := places[-1], code.tip):
        from stilltrue.codebase.tracking.follow import follow

        steps = code.changes(place.path, place.step)
        likely = {
            step
            for part in place.symbol.parts
            for step, path in code.departures(part, place.step)
            if path == place.path
        }
        step = first_step(sorted({*likely, steps[-1]}), lambda step: not _again(code, place, step))
        if not _again(code, place, step - 1):  # no line with a word that a note has went with it
            step = first_step(steps, lambda step: not _again(code, place, step))
        before = sight(code.snapshot_before(step), place.path, place.symbol)
        now = before and follow(before, code.snapshot(step)).now
        if not now or not now.symbol:
            return Fate(places, step)
        places.append(Definition(now.path, now.symbol, step))
    return Fate(places, None)


def first_step(steps: list[int], holds: Callable[[int], object]) -> int:
    """Find by bisection the step since which something holds, given that it holds after the last one."""
    return steps[bisect_left(steps, True, hi=len(steps) - 1, key=lambda step: bool(holds(step)))]


def source_of(code: WordIndex, definition: Definition) -> SourceFile:
    return code.file(definition.path, code.blob(definition.path, definition.step) or "")
