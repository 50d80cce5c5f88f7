"""Finding the symbols that a cited range of lines means."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stilltrue.codebase.symbols.symbol import Symbol, symbol_at
from stilltrue.patterns import regex
from stilltrue.prose.citations import Lines

# Symbols over this size change four times as often as the others.
LARGE_LINES = 100
MOST_MEMBERS = 8
_SLACK_LINES = 2  # by which a range may run into its neighbour
_LETTER = regex(r"\w")
_COMMENT = regex(r"\s*(?://|/\*|\*(?:\s|/|$)|#(?![\[!\w]))")


class Extent(NamedTuple):
    """The symbols that some cited lines mean, or why they mean none."""

    symbols: tuple[Symbol, ...]
    edges: int = 0  # how many of the range's two ends are those of the symbols
    is_ragged: bool = False  # they run from the inside of one symbol into another, as shifted lines do


def extent_of(cited: Lines, symbols: Sequence[Symbol], lines: Sequence[str]) -> Extent:
    first, last = cited[0], min(cited[1], len(lines))
    numbers = range(first, last + 1)
    ends = [next((at for at in each if _is_code(lines[at - 1])), 0) for each in (numbers, numbers[::-1])]
    if not all(ends):
        return _of_comment(first, last, symbols, lines)
    first, last = ends
    if first == last:
        return _of_line(first, symbols, lines)
    spans = [(span, each) for each in symbols for span in each.spans if span[0] <= last and first <= span[1]]
    owners = [(span, symbol) for span, symbol in spans if span[0] <= first and last <= span[1]]
    if not owners:
        return _of_members(spans, (first, last), lines)
    span, owner = min(owners, key=lambda pair: (_size(pair[0]), len(pair[1].parts)))
    edges = _is_head(first, span, owner, lines) + (last == span[1])
    inside = [
        pair for pair in spans if _size(pair[0]) < _size(span) and len(pair[1].parts) > len(owner.parts)
    ]
    if edges == 2 or not _is_container(owner):
        return Extent((owner,), edges)
    members = _of_members(inside, (first, last), lines)
    is_mostly_cited = _is_head(first, span, owner, lines) and 2 * _size((first, last)) > _size(span)
    if _size(span) <= LARGE_LINES and (is_mostly_cited or not 0 < len(members.symbols) <= MOST_MEMBERS):
        return Extent((owner,))
    return members if members.symbols else _of_line(first, symbols, lines)


def _of_line(line: int, symbols: Sequence[Symbol], lines: Sequence[str]) -> Extent:
    symbol = symbol_at(symbols, line)
    if symbol is None:
        return Extent(())
    span = next(span for span in symbol.spans if span[0] <= line <= span[1])
    is_head = _is_head(line, span, symbol, lines)
    # A large type's docstring stands for it, but the gap between two of its members does not.
    in_gap = _size(span) > LARGE_LINES and any(span[0] < each.spans[0][0] < line for each in symbols)
    if not is_head and (symbol.kind == "module" or (symbol.kind == "type" and in_gap)):
        return Extent(())
    return Extent((symbol,), int(is_head))


def _of_comment(first: int, last: int, symbols: Sequence[Symbol], lines: Sequence[str]) -> Extent:
    """Find what a cited comment means: the function that it is in, else the definition right below it."""
    around = symbol_at(symbols, first)
    if around and not _is_container(around):
        return Extent((around,))
    comment = next((number for number in range(last, first - 1, -1) if lines[number - 1].strip()), None)
    if comment is None:
        return Extent(())
    below = comment
    while below <= len(lines) and _COMMENT.match(lines[below - 1]):
        below += 1
    documented = [symbol for symbol in symbols if any(span[0] == below for span in symbol.spans)]
    # One that is indented further continues the comment at the end of the line above.
    if documented and _indent(lines[comment - 1]) <= _indent(lines[below - 1]) + 1:
        return Extent((documented[0],))
    return _of_line(first, symbols, lines)


def _of_members(spans: list[tuple[Lines, Symbol]], cited: Lines, lines: Sequence[str]) -> Extent:
    """The outermost symbols that the lines cover, or the members of one that is large and cut."""
    chosen: list[tuple[Lines, Symbol]] = []
    reached = 0
    for span, symbol in sorted(spans, key=lambda pair: (pair[0][0], -pair[0][1], len(pair[1].parts))):
        overlap = _overlap(span, cited)
        is_cut = overlap < _size(span) and 2 * overlap <= _size(span)
        if span[1] <= reached or (_is_container(symbol) and (is_cut or _size(span) > LARGE_LINES)):
            continue
        reached = span[1]
        if not (is_cut and overlap <= _SLACK_LINES):
            chosen.append((span, symbol))
    if not chosen:
        return Extent(())
    (top, opening), (bottom, _) = chosen[0], chosen[-1]
    starts_well = _is_head(cited[0], top, opening, lines)
    starts_inside = not starts_well and cited[0] > top[0] + _SLACK_LINES
    is_ragged = starts_inside and cited[1] > top[1] + _SLACK_LINES
    members = tuple(dict.fromkeys(symbol for _, symbol in chosen))
    return Extent(members, starts_well + (cited[1] == bottom[1]), is_ragged)


def _is_head(line: int, span: Lines, symbol: Symbol, lines: Sequence[str]) -> bool:
    """Whether the line is the one that names the symbol, or an attribute above that."""
    is_near = span[0] <= line <= span[0] + 20
    return is_near and not stands_alone(symbol.parts[-1], lines[span[0] - 1 : line - 1], _LETTER)


def stands_alone(word: str, lines: Sequence[str], letter: re.Pattern[str]) -> bool:
    """Whether a line has this as a whole word. It makes no pattern of the word, as that is slow."""
    text, at = "\n".join(lines), -1
    while text and (at := text.find(word, at + 1)) >= 0:
        if not (at and letter.match(text, at - 1)) and not letter.match(text, at + len(word)):
            return True
    return False


def _is_container(symbol: Symbol) -> bool:
    return symbol.kind in ("type", "module")


def _is_code(line: str) -> bool:
    return bool(line.strip()) and not _COMMENT.match(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _size(span: Lines) -> int:
    return span[1] - span[0] + 1


def _overlap(one: Lines, other: Lines) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]) + 1)
