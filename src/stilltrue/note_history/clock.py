"""Finding the commits that were made under a clock that was ahead."""

import time
from bisect import bisect_right

from stilltrue.git.log import Commit

_SLACK_SECONDS = 86400


def corrected_times(commits: list[Commit]) -> dict[str, tuple[int, int]]:
    """For each commit that is dated too late, the earliest and the latest time at which it was made.

    `commits` are newest first. The longest run of them whose times rise is trusted, so that one commit under
    a clock that was behind does not put all before it in doubt.
    """
    latest = time.time() + _SLACK_SECONDS
    trusted = _longest_rising([commit for commit in reversed(commits) if commit.time <= latest])
    corrected, passed = {}, 0
    for commit in reversed(commits):
        following = trusted[passed] if passed < len(trusted) else None
        if commit is following:
            passed += 1
        elif commit.time > (following.time + _SLACK_SECONDS if following else latest):
            if passed:
                corrected[commit.id] = (trusted[passed - 1].time, (following or commit).time)
            else:
                corrected[commit.id] = (following.time if following else 0, commit.time)
    return corrected


def _longest_rising(commits: list[Commit]) -> list[Commit]:
    """The longest selection whose times never fall. Of two as long, the one with the earlier times."""
    ends: list[Commit] = []  # the last commit of the best selection of each length
    previous: dict[str, Commit | None] = {}
    for commit in commits:
        length = bisect_right(ends, commit.time, key=lambda end: end.time)
        previous[commit.id] = ends[length - 1] if length else None
        ends[length : length + 1] = [commit]
    rising = ends[-1:]
    while rising and (earlier := previous[rising[-1].id]):
        rising.append(earlier)
    return rising[::-1]
