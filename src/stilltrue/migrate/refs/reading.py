"""Looking a reference up in one version of a file, and checking the result against its sentence."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.snapshot import CommitSnapshot
from stilltrue.codebase.symbols import spelling
from stilltrue.codebase.symbols.sources import SourceFile
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.migrate.refs.clues import Clues, looks_like_code
from stilltrue.migrate.refs.extent import LARGE_LINES, MOST_MEMBERS, extent_of, stands_alone
from stilltrue.patterns import regex
from stilltrue.prose.citations import Citation, Lines

_MOST_LINES_OF_A_WHOLE_FILE = 2 * LARGE_LINES
_NAME_LETTER = regex(r"[\w$]", re.ASCII)


class Interpretation(NamedTuple):
    """What one citation points at in one version of a file."""

    snapshot: CommitSnapshot
    path: str
    symbols: tuple[Symbol | None, ...] = ()  # None is the whole file
    fault: str | None = None  # why there are no symbols
    candidates: tuple[Symbol, ...] = ()
    is_possible: bool = True  # false when this file cannot be the one that was meant
    support: int = 0  # one for a name that agrees, and one for each range that fits its symbols exactly
    edges: int = 0  # other ranges and lines that meet the edge of a symbol, which may be chance
    is_named: bool = False  # the sentence names the symbol, or something on its cited lines
    is_disputed: bool = False  # the sentence names other code than the lines hold


def read(citation: Citation, clues: Clues, snapshot: CommitSnapshot, path: str) -> Interpretation:
    """Find the code that a citation points at in this version. Raises TextError if it cannot be read."""
    source = snapshot.source(path)
    assert source
    blank = Interpretation(snapshot, path)
    if citation.name:
        return _by_name(blank, citation.name, source)
    lines = source.lines(None)
    if beyond := [first for first, _ in citation.ranges if not 0 < first <= len(lines)]:
        return blank._replace(fault=f"{path} had no line {beyond[0]} then", is_possible=False)
    if not language_of(path):
        return _whole_file(blank, source)
    symbols = source.outline.symbols
    return _weighed(_by_lines(blank, citation.ranges, symbols, lines), citation, clues, symbols, lines)


def _whole_file(blank: Interpretation, source: SourceFile) -> Interpretation:
    if len(source.lines(None)) > _MOST_LINES_OF_A_WHOLE_FILE:
        return blank._replace(fault=f"no grammar reads {blank.path}, and it is too long to watch whole")
    return blank._replace(symbols=(None,))


def _by_name(blank: Interpretation, name: str, source: SourceFile) -> Interpretation:
    if not language_of(blank.path) and _has_word(last_name(name), source.lines(None)):
        return _whole_file(blank, source)
    matches = tuple(spelling.resolve(name, blank.path, source.outline.symbols))
    if not matches:
        return blank._replace(fault=f"{blank.path} did not define `{name}` then", is_possible=False)
    if len(matches) > 1:
        return blank._replace(fault=f"`{name}` is ambiguous in {blank.path}", candidates=matches)
    return blank._replace(symbols=matches, support=1, is_named=True)


def _by_lines(
    blank: Interpretation, ranges: tuple[Lines, ...], symbols: Sequence[Symbol], lines: list[str]
) -> Interpretation:
    extents = [extent_of(cited, symbols, lines) for cited in ranges]
    exact = sum(extent.edges == 2 for extent in extents)
    reading = blank._replace(support=exact, edges=sum(extent.edges == 1 for extent in extents))
    every = tuple(dict.fromkeys(symbol for extent in extents for symbol in extent.symbols))
    cited_owners = {symbol.parts[:-1] for symbol in every}
    every = tuple(symbol for symbol in every if _is_small(symbol) or symbol.parts not in cited_owners)
    if not every:
        return reading._replace(fault=f"those lines of {blank.path} were in no symbol then")
    if any(len(extent.symbols) > MOST_MEMBERS for extent in extents):
        return reading._replace(fault=f"the lines span {len(every)} symbols", candidates=every)
    if any(extent.is_ragged for extent in extents):
        fault = "the lines run from inside one symbol into another, so they may have shifted"
        return reading._replace(fault=fault, candidates=every)
    return reading._replace(symbols=every)


def _weighed(
    reading: Interpretation, citation: Citation, clues: Clues, symbols: Sequence[Symbol], lines: list[str]
) -> Interpretation:
    """Record whether the names in the sentence agree with the code at the cited lines."""
    found = [symbol for symbol in reading.symbols if symbol] or list(reading.candidates)
    spans = [span for symbol in found for span in symbol.spans]
    owners = {part for symbol in found for part in symbol.parts}

    def is_in(ranges: Iterable[Lines], word: str) -> bool:
        return any(_has_word(word, lines[first - 1 : last]) for first, last in ranges)

    def is_cited(name: str) -> bool:
        own = last_name(name)
        # People shorten `_RETRY_LIMIT_SECONDS` to `RETRY_LIMIT`.
        is_shortened = "_" in own and any(own in each.parts[-1] for each in found) and not defined([name])
        return any(symbol.parts[-1] == own for symbol in found) or is_shortened or is_in(citation.ranges, own)

    def fits(name: str) -> bool:
        return is_cited(name) or last_name(name) in owners or is_in(spans, last_name(name))

    def defined(names: Iterable[str]) -> tuple[Symbol, ...]:
        return tuple({each: None for name in names for each in spelling.resolve(name, reading.path, symbols)})

    names = (*clues.beside, *clues.around)
    beside = defined(clues.beside)
    if beside and not any(map(fits, clues.beside)):
        return _disputed(reading, citation, found, beside, believable=not any(map(is_cited, clues.around)))
    # A plain word in backticks that the file lacks is a value or a label, and no name.
    modules = re.split(r"[/.]", reading.path)
    strays = [name for name in clues.beside if looks_like_code(name) or _has_word(last_name(name), lines)]
    strays = [name for name in strays if last_name(name) not in modules]
    if strays and found and not any(map(fits, names)):
        fault = f"`{strays[0]}` was not at those lines of {reading.path}"
        return Interpretation(reading.snapshot, reading.path, (), fault, tuple(found), is_disputed=True)
    if reading.candidates and (named := _narrowed(reading.candidates, defined(names))):
        return reading._replace(symbols=named, fault=None, candidates=(), is_named=True)
    if any(map(is_cited, names)):
        return reading._replace(support=reading.support + bool(reading.symbols), is_named=True)
    if not any(map(fits, (*names, *clues.beyond))) and (others := defined(clues.around)):
        return _disputed(reading, citation, found, others, believable=False)
    if citation.approximate and not any(map(fits, names)) and not _is_well_inside(citation, reading):
        fault = "the line is approximate, and near the edge of a symbol"
        return reading._replace(symbols=(), fault=fault, candidates=tuple(found))
    return reading


def _narrowed(candidates: tuple[Symbol, ...], named: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
    """Narrow too many symbols down to those that the sentence names, or to the type that owns them all."""
    owners = {symbol.parts[:-1] if symbol.kind != "function" else None for symbol in candidates}
    members = tuple(symbol for symbol in candidates if symbol in named)
    return members or tuple(symbol for symbol in named if owners == {symbol.parts})


def _disputed(
    reading: Interpretation,
    citation: Citation,
    found: list[Symbol],
    named: tuple[Symbol, ...],
    believable: bool,
) -> Interpretation:
    """Settle a conflict between a line number and the name beside it. Mostly the number is wrong."""
    blank = Interpretation(reading.snapshot, reading.path, is_disputed=True)
    # A large class's name may only say in which class the lines were.
    if believable and len(named) == 1 and len(citation.ranges) == 1 and _is_small(named[0]):
        return blank._replace(symbols=named)
    fault = "the sentence names other code than those lines held"
    return blank._replace(fault=fault, candidates=(*found, *named))


def _is_small(symbol: Symbol) -> bool:
    return symbol.kind not in ("type", "module") or all(
        last - first < LARGE_LINES for first, last in symbol.spans
    )


def _is_well_inside(citation: Citation, reading: Interpretation) -> bool:
    spans = [span for symbol in reading.symbols if symbol for span in symbol.spans]
    inside = (any(top <= first and last < end for top, end in spans) for first, last in citation.ranges)
    return bool(reading.fault or reading.edges or reading.support) or all(inside)


@lru_cache(maxsize=2**10)
def last_name(name: str) -> str:
    return re.split(r"::|[.#]", name.removesuffix("()"))[-1]


def _has_word(word: str, lines: list[str]) -> bool:
    return stands_alone(word, lines, _NAME_LETTER)
