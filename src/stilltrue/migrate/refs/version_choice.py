"""Choosing the version of a file that a writer saw, by all the references written at that time."""

from itertools import islice
from typing import NamedTuple

from stilltrue.codebase.repos.snapshot import CommitSnapshot
from stilltrue.migrate.refs.clues import Clues
from stilltrue.migrate.refs.code_log import CodeLog
from stilltrue.migrate.refs.reading import Interpretation, read
from stilltrue.prose.binding.dating import Moment
from stilltrue.prose.citations import Citation

_MOST_LIKELY_VERSIONS = 30


class Reference(NamedTuple):
    """A citation with the hints around it and the time at which it was written."""

    citation: Citation
    clues: Clues
    moment: Moment


def read_together(
    references: list[Reference], log: CodeLog, path: str, one_is_enough: bool = False
) -> list[Interpretation] | None:
    """Read references of one date against the version that fits best. None if the file was not there.

    Where `one_is_enough`, no other version is read once a sentence confirms a symbol in the likely one.
    """
    moment = references[0].moment
    likely = list(islice(log.likely(path, moment), _MOST_LIKELY_VERSIONS + 1))
    likely = likely or log.later(path, moment)[:1]
    if not likely:
        return None

    def readings(snapshot: CommitSnapshot) -> list[Interpretation]:
        return [read(citation, clues, snapshot, path) for citation, clues, _ in references]

    rivals = list(map(readings, likely))
    best = contender = max(rivals, key=_merit)
    is_settled = one_is_enough and any(each.symbols and each.support for each in best)
    if not is_settled and _may_be_overruled(references, best):
        contender = max([best, *map(readings, log.nearby(path, moment))], key=_merit)
    if _outweighs(contender, best):
        best, rivals = contender, []
    rivals = [rival for rival in rivals if _merit(rival) == _merit(best)]
    has_shifted = sum(each.is_disputed for each in best) > _evidence(best)

    def checked(index: int, reading: Interpretation) -> Interpretation:
        if not reading.symbols or reading.is_named or reading.is_disputed:
            return reading
        if has_shifted and not (reading.support or reading.edges):
            return _doubted(reading, [], f"the note's other lines of {path} do not fit that day's code")
        others = [rival[index] for rival in rivals]
        if len(likely) > _MOST_LIKELY_VERSIONS or any(_disagree(reading, each) for each in others):
            return _doubted(reading, others, _why_undecided(moment))
        other = contender[index]
        if other.support > reading.support + reading.edges and _disagree(reading, other):
            return _doubted(reading, [other], "the lines fit other code too, in a version of those weeks")
        return reading

    return [checked(index, reading) for index, reading in enumerate(best)]


def _outweighs(other: list[Interpretation], likely: list[Interpretation]) -> bool:
    """Whether another version fits better than the likely one.

    Among a dozen versions one match is often chance, so it is enough only where it ends a contradiction.
    """
    settles = any(
        theirs.support
        and (ours.is_disputed or not ours.is_possible or (ours.fault and _is_telling(ours, theirs)))
        for ours, theirs in zip(likely, other, strict=True)
    )
    return _support(other) >= _support(likely) + (1 if settles else 2) and _evidence(other) > _evidence(
        likely
    )


def _is_telling(faulty: Interpretation, other: Interpretation) -> bool:
    """Whether the other reading mends the faulty one. Lines in no symbol may be imports, so need a name."""
    return bool(faulty.candidates) or other.is_named


def _support(readings: list[Interpretation]) -> int:
    return sum(reading.support for reading in readings)


def _evidence(readings: list[Interpretation]) -> int:
    return sum(reading.support + reading.edges for reading in readings)


def _merit(readings: list[Interpretation]) -> tuple[int, int]:
    return _support(readings), sum(reading.is_possible and not reading.is_disputed for reading in readings)


def _may_be_overruled(references: list[Reference], readings: list[Interpretation]) -> bool:
    """Whether a version that fitted perfectly would outweigh these readings, or put one in doubt."""
    room = [
        _most_support(citation, clues) - reading.support
        for (citation, clues, _), reading in zip(references, readings, strict=True)
    ]
    has_quarrel = any(each.is_disputed or each.fault for each in readings)
    return sum(room) >= (1 if has_quarrel else 2) or any(
        gain > each.edges and not each.is_named for gain, each in zip(room, readings, strict=True)
    )


def _most_support(citation: Citation, clues: Clues) -> int:
    has_names = bool(citation.name or clues.beside or clues.around)
    return has_names + sum(first < last for first, last in citation.ranges)


def _disagree(one: Interpretation, other: Interpretation) -> bool:
    ours, theirs = ({symbol and symbol.identity for symbol in each.symbols} for each in (one, other))
    return bool(theirs) and ours != theirs


def _doubted(reading: Interpretation, others: list[Interpretation], fault: str) -> Interpretation:
    symbols = {symbol.name: symbol for each in (reading, *others) for symbol in each.symbols if symbol}
    return reading._replace(symbols=(), fault=fault, candidates=tuple(symbols.values()))


def _why_undecided(moment: Moment) -> str:
    if not moment.days:
        return "nothing tells when this was written, and the lines have moved. Give the note a `date`"
    days = " and ".join(map(str, sorted(moment.days)))
    return f"the lines held different code {'on' if len(moment.days) > 1 else 'in the course of'} {days}"
