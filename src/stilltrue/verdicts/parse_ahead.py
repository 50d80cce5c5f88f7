"""Parse what judging will ask for, a file at a time and on every core. It only fills the cache."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols.sources import SourceFile
from stilltrue.codebase.tracking.location import recognise
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.note import Note
from stilltrue.verdicts.baseline import baseline_day
from stilltrue.verdicts.findings import is_same_code

_Place = tuple[Snapshot, Anchor]


def parse_ahead(
    notes: Iterable[tuple[Note, list[Anchor]]], repos: Repos, worktree: bool, today: date
) -> None:
    """Notes visit files in no order, and only so many syntax trees fit in memory."""
    wanted: list[_Place] = []
    touched: list[tuple[Snapshot, _Place]] = []
    for note, anchors in notes:
        for anchor in anchors:
            repo = repos.get(anchor.repo) if anchor.symbol and not anchor.fault else None
            if repo is None or anchor.watch == "none":
                continue
            with suppress(TextError, GitError):  # judging meets it again, and reports it
                head = (worktree and repo.worktree) or repo.judged
                base = repo.at(anchor.pin.at) if anchor.pin else None
                if anchor.pin is None:
                    wanted += [(head, anchor), (_dated(repo, note, today) or head, anchor)]
                elif base is None or base.entry(anchor.path) != head.entry(anchor.path):
                    wanted.append((head, anchor))
                    touched += [(head, (base, anchor))] if base else []
    # For all repos at once, as each round starts processes.
    repos.sources.parse_ahead(_symbols(wanted))
    repos.sources.parse_ahead(_symbols(pinned for head, pinned in touched if not _holds(pinned[1], head)))


def _dated(repo: Repo, note: Note, today: date) -> Snapshot | None:
    with suppress(TextError):
        day = baseline_day(note)
        commit = repo.history.on(day) if day and day < today else None
        return repo.at(commit.id) if commit else None
    return None


def _holds(anchor: Anchor, head: Snapshot) -> bool:
    with suppress(TextError):
        now = anchor.pin and recognise(head, anchor.path, anchor.symbol, anchor.pin.identity)
        return bool(anchor.pin and now and is_same_code(anchor, anchor.pin, now))
    return False


def _symbols(places: Iterable[_Place]) -> Iterator[tuple[SourceFile, str]]:
    for snapshot, anchor in places:
        with suppress(TextError):
            if (source := snapshot.source(anchor.path)) and anchor.symbol:
                yield source, anchor.symbol
