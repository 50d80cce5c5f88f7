"""How many notes were stale, and how many already contradicted, on days across the vault's history."""

from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.git.checkout import Checkout
from stilltrue.git.log import read_commits
from stilltrue.git.process import GitError
from stilltrue.overview.standing import DOUBTED, STALE, Standings
from stilltrue.paths import composed
from stilltrue.patterns import regex
from stilltrue.vault.documents import is_hidden, is_note
from stilltrue.vault.note import parse_note
from stilltrue.vault.vault import Vault

_MOST_POINTS = 32
_STEPS = (1, 2, 7, 14, 28)  # in days
_STALE_LINE = regex(rb"(?:^|status)[^a-z]*stale")  # narrows down what must be parsed
_CLOSING_FENCE = regex(rb"\n---[ \t]*+\r?(?:\n|\Z)")

_Version = tuple[str, str]  # a note's path and blob


class Point(NamedTuple):
    day: str
    stale: Counter[str]  # by project
    doubted: Counter[str]


def read_trend(vault: Vault, standings: Standings, doubted_since: dict[str, str]) -> list[Point]:
    """Oldest first, and today last. Of doubts it knows only those that still stand, by the note's path."""
    projects = {composed(each.note.path): each.project for each in standings.notes}
    since = {composed(path): day for path, day in doubted_since.items()}
    points = []
    for day, paths in _stale_in_the_past(vault):
        stale = Counter(projects.get(path) or standings.groups.around(path) for path in sorted(paths))
        doubted = Counter(projects[path] for path in sorted(since.keys() - paths) if since[path] <= day)
        points.append(Point(day, stale, doubted))
    now = (Counter(each.project for each in standings.notes if each.state == s) for s in (STALE, DOUBTED))
    return [*points, Point(vault.today.isoformat(), *now)]


def _stale_in_the_past(vault: Vault) -> list[tuple[str, set[str]]]:
    checkout = vault.checkout
    if not checkout or not checkout.head():
        return []
    commits = list(read_commits(checkout.git, "--first-parent", checkout.tip))
    own = set(checkout.git.text("rev-list", "--first-parent", checkout.tip, "--", ".").split())
    born = min((commit.day for commit in commits if commit.id in own), default=None)
    found, is_stale = [], dict[_Version, bool]()
    for day in _days(date.fromisoformat(born), vault.today) if born else ():
        commit = next(each.id for each in commits if each.day <= day)
        try:
            paths = _stale_at(vault, checkout, commit, is_stale)
        except GitError:
            continue  # a partial clone lacks that day's notes
        found.append((day, {composed(path) for path in paths if not vault.is_skipped(path)}))
    return found


def _days(first: date, today: date) -> list[str]:
    """Days that stay the same from one run to the next, so that the cache has them."""
    span = (today - first).days
    step = next((step for step in _STEPS if span <= step * _MOST_POINTS), _STEPS[-1])
    start = max(0, span // step - _MOST_POINTS + 1) * step
    return [(first + timedelta(days)).isoformat() for days in range(start, span, step)]


def _stale_at(vault: Vault, checkout: Checkout, commit: str, is_stale: dict[_Version, bool]) -> list[str]:
    """`is_stale` keeps what has been read, as the days share most versions."""

    def search() -> list[str]:
        files = ((path, each.id) for path, each in checkout.listing(commit).items() if each.mode[:3] == "100")
        versions = [
            each for each in files if each in is_stale or (is_note(each[0]) and not is_hidden(each[0]))
        ]
        new = [each for each in versions if each not in is_stale]
        for (path, blob), data in zip(new, checkout.git.read_each(blob for _, blob in new), strict=True):
            if data is None:
                raise GitError(checkout.git.folder, ("cat-file",), f"it lacks {path}")
            head = data[: fence.start()].lower() if (fence := _CLOSING_FENCE.search(data)) else b""
            may_be = any(_STALE_LINE.search(line) for line in head.split(b"\n") if b"stale" in line)
            is_stale[path, blob] = may_be and parse_note(path, data, vault.cache).status == STALE
        return [path for path, blob in versions if is_stale[path, blob]]

    return vault.cache.remember(digest("stale notes", commit, checkout.prefix), search)
