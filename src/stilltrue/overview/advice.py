"""The one thing that is most worth doing next."""

from typing import NamedTuple

from stilltrue.overview.last_run import Run
from stilltrue.overview.standing import DOUBTED, STALE, UNCHECKED, Standings
from stilltrue.wording import counted


class NextStep(NamedTuple):
    command: str
    why: str


def next_step(standings: Standings, run: Run | None, broken_links: int) -> NextStep | None:
    notes = standings.notes
    stale, doubted, unchecked = (
        [each for each in notes if each.state == state] for state in (STALE, DOUBTED, UNCHECKED)
    )
    unmarked = sum(bool(each.judged and each.judged.status == STALE) for each in doubted)
    answered = sum(bool(each.judged and each.judged.reviewed) for each in notes)
    mended = sum(bool(each.judged and each.judged.status != STALE) for each in stale)
    unread = sum(each.judged is None for each in notes)
    anchors = sum(bool(each.judged and each.judged.findings) for each in unchecked)
    # The first that applies.
    steps = [
        (run and run.failed, "doctor", "the timer's last run failed"),
        (answered, "reconcile", f"take in the answers on {counted(answered, 'note')}"),
        (unmarked, "reconcile", f"mark the {counted(unmarked, 'note')} that the code has left behind"),
        (mended, "reconcile", f"clear {counted(mended, 'note')} that nothing flags any more"),
        (stale, "review", f"decide on {counted(len(stale), 'stale note')}"),
        (doubted, "audit", f"read what the code contradicts in {counted(len(doubted), 'note')}"),
        (unread, "lint", f"see why {counted(unread, 'note')} cannot be read"),
        (anchors, "check", f"see why the anchors of {counted(anchors, 'note')} cannot be checked"),
        (unchecked, "audit", f"see why {counted(len(unchecked), 'note')} cannot be checked"),
        (notes and not any(each.is_watched for each in notes), "doctor", "no note is tied to any code"),
        (broken_links, "hygiene", f"see {counted(broken_links, 'broken link')}"),
    ]
    return next((NextStep(f"stilltrue {command}", why) for applies, command, why in steps if applies), None)
