"""Which steps of a branch the writer of a mention may have seen."""

from bisect import bisect_right
from typing import NamedTuple

from stilltrue.codebase.history.branch import BranchHistory
from stilltrue.codebase.history.reads import as_authored
from stilltrue.prose.binding.dating import Moment

_SAME_WORK_SECONDS = 3600  # a note in a repo of its own may be committed a little after its code's branch
# A squashed branch leaves no trace of when it was written. Code that comes later than this is other work.
_DAYS_AHEAD = (2, 7, 14)


class Window(NamedTuple):
    """The steps whose code the writer of a mention may have seen, on the branch or on its way there."""

    first: int
    days_later: int
    week_later: int
    last: int


def window_of(code: BranchHistory, moment: Moment) -> Window:
    """The steps around a moment. With no date it is today's code, of which nothing can have gone since."""
    return code.remember(moment, lambda: _window(code, moment))


def _window(code: BranchHistory, moment: Moment) -> Window:
    if moment.span is None or moment.source == "uncommitted":
        return Window(code.tip, code.tip, code.tip, code.tip)
    time = moment.span[1]
    first = code.landings[moment.commit] if moment.commit in code.landings else _first_step(code, time)
    code.files_read.add(as_authored(time))  # the work that its writer saw may not be merged yet
    soon, week, longest = (days * 86400 for days in _DAYS_AHEAD)
    later = (time + soon, time + week, max(time, moment.until or 0) + longest)
    return Window(first, *(max(first, code.step_at(each)) for each in later))


def _first_step(code: BranchHistory, time: int) -> int:
    """The step at which the branch stood then, or the one that brought work from just before."""
    first = code.step_at(time)
    if index := bisect_right(code.authored, (time, code.tip)):
        authored, landing = code.authored[index - 1]
        if time - authored <= _SAME_WORK_SECONDS:
            return max(first, landing)
    return first
