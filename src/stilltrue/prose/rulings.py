"""Choose the doubts that stand. Several rules may read one change in one sentence, and it is told once."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stilltrue.codebase.history.words import lines_with
from stilltrue.prose.dismissals import doubt_key
from stilltrue.prose.doubt import (
    COMMAND,
    DETAIL,
    GONE,
    MEMBERS,
    NUMBER,
    QUOTE,
    RENAMED,
    VALUE,
    VERSION,
    Doubt,
)

_OVERLAPPING = (VERSION, COMMAND, MEMBERS)  # their mentions have names in them, which other rules read


class Ruling(NamedTuple):
    """A doubt that a rule raised, and why it was let pass, if it was."""

    doubt: Doubt
    silenced_by: str


def standing_doubts(rulings: Iterable[Ruling]) -> list[Doubt]:
    """The worst doubt of each mention that nothing silences, in the order of the note."""
    by_file: dict[str, list[Doubt]] = {}
    for doubt in sorted((each.doubt for each in rulings if not each.silenced_by), key=lambda each: each.rank):
        by_file.setdefault(doubt.file, []).append(doubt)
    raised = [doubt for same_file in by_file.values() for doubt in _told_once(same_file)]
    # A number in plain words adds nothing to a sentence of which more is known.
    known = {doubt.place for doubt in raised if doubt.kind != NUMBER}
    worst: dict[int, Doubt] = {}
    for doubt in sorted(raised, key=lambda doubt: (doubt.start, doubt.rank)):
        if doubt.kind != NUMBER or doubt.place not in known:
            worst.setdefault(doubt.start, doubt)
    return [*worst.values()]


def _told_once(doubts: list[Doubt]) -> Iterator[Doubt]:
    """Of the readings of one change to one file, which come worst first, keep the worst.

    Each that is kept knows the others, so that a person who has accepted one of them is not asked again.
    """
    by_place: dict[tuple[str, int], dict[str, list[Doubt]]] = {}
    for doubt in doubts:
        for place in _places(doubt):
            by_place.setdefault(place, {}).setdefault(doubt.kind, []).append(doubt)
    kept = set[Doubt]()
    for doubt in doubts:
        by_kind = (each for place in _places(doubt) for each in by_place[place].items())
        near = {each for kind, some in by_kind if kind != doubt.kind for each in some}
        if not any(_displaces(each, doubt) for each in near & kept):
            kept.add(doubt)
            same = [each for each in near - kept if _displaces(doubt, each)]
            same += [each for each in near if each.kind == QUOTE and each.start < doubt.start < each.end]
            same += _losses_in(doubt, doubts) if doubt.form == "list" else ()
            keys = {doubt_key(each) for each in same if each.arrival == doubt.arrival}
            yield doubt._replace(other_readings=tuple(sorted(keys)))


def _places(doubt: Doubt) -> list[tuple[str, int]]:
    return [("passage", doubt.passage), *(("line", line) for line in range(doubt.line, doubt.end_line + 1))]


def _displaces(worse: Doubt, other: Doubt) -> bool:
    """Whether the other doubt adds nothing to the worse one."""
    is_read_twice = worse.line == other.line and (worse.kind in _OVERLAPPING) != (other.kind in _OVERLAPPING)
    if is_read_twice and _share_a_subject(worse, other):
        return True
    if other.kind != DETAIL or worse.passage != other.passage:
        return False
    lost = other.about.partition(" ")[2]
    if worse.kind == MEMBERS:
        return lost == "members" or lost in _names(worse)
    return worse.kind in (VALUE, VERSION) and bool(lines_with(lost, worse.now))


def _share_a_subject(one: Doubt, other: Doubt) -> bool:
    """Whether they doubt the same words, name or version. A line may be a whole paragraph."""
    first, second = ({*_names(each), *re.findall(r"\d+(?:\.\d+)+", each.now)} for each in (one, other))
    return (one.start < other.end and other.start < one.end) or not first.isdisjoint(second)


def _losses_in(members: Doubt, doubts: list[Doubt]) -> list[Doubt]:
    """The doubts about a lost or renamed name that tell all that is wrong with a list."""
    wrong = set(_names(members)[1:])
    return [each for each in doubts if each.kind in (GONE, RENAMED) and wrong <= set(_names(each))]


def _names(doubt: Doubt) -> list[str]:
    return re.findall(r"`([^`]+)`", doubt.now)
