"""Parse what judging will ask for, a file at a time and on every core. It only fills the cache."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from stilltrue.codebase.repo import Repo
from stilltrue.codebase.repos import Repos
from stilltrue.codebase.sighting import recognise
from stilltrue.codebase.snapshot import Snapshot
from stilltrue.codebase.sources import SourceFile
from stilltrue.errors import TextError
from stilltrue.git import GitError
from stilltrue.reconcile.baseline import baseline_day
from stilltrue.reconcile.findings import is_same_code
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.note import Note


def parse_ahead(notes: Iterable[tuple[Note, list[Anchor]]], repos: Repos, worktree: bool) -> None:
    """Notes visit files in no order, and only so many syntax trees fit in memory."""
    by_repo: dict[Repo, list[tuple[Note, Anchor]]] = {}
    for note, anchors in notes:
        for anchor in anchors:
            if anchor.symbol and not anchor.fault and (repo := repos.get(anchor.repo)):
                by_repo.setdefault(repo, []).append((note, anchor))
    for repo, anchored in by_repo.items():
        with suppress(TextError, GitError):  # judging meets it again, and reports it
            _parse_repo(repo, (worktree and repo.worktree) or repo.judged, anchored)


def _parse_repo(repo: Repo, head: Snapshot, anchored: list[tuple[Note, Anchor]]) -> None:
    wanted, touched = [], []
    for note, anchor in anchored:
        if anchor.watch == "none":
            continue
        if anchor.pin is None:
            wanted += [(head, anchor), (_dated(repo, note) or head, anchor)]
        elif not (base := repo.at(anchor.pin.at)) or base.entry(anchor.path) != head.entry(anchor.path):
            wanted.append((head, anchor))
            touched += [(base, anchor)] if base else []
    repo.sources.parse_ahead(_symbols(wanted))
    repo.sources.parse_ahead(_symbols((base, anchor) for base, anchor in touched if not _holds(anchor, head)))


def _dated(repo: Repo, note: Note) -> Snapshot | None:
    with suppress(TextError):
        day = baseline_day(note)
        commit = repo.history.on(day) if day and day < date.today() else None
        return repo.at(commit.id) if commit else None
    return None


def _holds(anchor: Anchor, head: Snapshot) -> bool:
    with suppress(TextError):
        now = anchor.pin and recognise(head, anchor.path, anchor.symbol, anchor.pin.identity)
        return bool(anchor.pin and now and is_same_code(anchor, anchor.pin, now))
    return False


def _symbols(places: Iterable[tuple[Snapshot, Anchor]]) -> list[tuple[SourceFile, str]]:
    found = ((snapshot.source(anchor.path), anchor.symbol) for snapshot, anchor in places)
    return [(source, symbol) for source, symbol in found if source and symbol]
