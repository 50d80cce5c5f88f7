"""Which steps of a branch the writer of a mention may have seen."""

from bisect import bisect_right
from typing import NamedTuple

from stilltrue.codebase.history.branch import BranchHistory
from stilltrue.prose.binding.dating import Moment

# A note in a repo of its own may be committed a little after its code's branch, or well before the code.
_SAME_WORK_SECONDS, _AHEAD_SECONDS = 3600, 2 * 86400


class Window(NamedTuple):
    """The steps whose code the writer of a mention may have seen."""

    first: int
    last: int


def window_of(code: BranchHistory, moment: Moment) -> Window:
    """The steps around a moment. With no date it is today's code, of which nothing can have gone since."""
    return code.remember(moment, lambda: _window(code, moment))


def _window(code: BranchHistory, moment: Moment) -> Window:
    if moment.span is None or moment.source == "uncommitted":
        return Window(code.tip, code.tip)
    if code.holds_vault and moment.commit in code.landings:
        return Window(*[code.landings[moment.commit]] * 2)
    time = moment.span[1]
    first = code.step_at(time)
    if index := bisect_right(code.authored, (time, code.tip)):
        authored, landing = code.authored[index - 1]
        first = max(first, landing) if time - authored <= _SAME_WORK_SECONDS else first
    return Window(first, max(first, code.step_at(time + _AHEAD_SECONDS)))
