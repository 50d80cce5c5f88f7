"""What an anchor that never named any code may have meant. Only ever suggested."""

from contextlib import suppress

from stilltrue.cache import digest
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols import spelling
from stilltrue.codebase.tracking.follow_files import shared_ending, similarity
from stilltrue.codebase.tracking.lookup import symbols_named
from stilltrue.errors import TextError

_MOST = 3
_NEAR = 0.75


def lookalikes(snapshot: Snapshot, path: str, name: str | None) -> tuple[str, ...]:
    """As `path::symbol`, best first."""

    def find() -> tuple[str, ...]:
        found = _symbols(snapshot, path, name) if name else []
        if not found and snapshot.entry(path) is None:
            found = [file for file in snapshot.files() if shared_ending(file.lower(), path.lower())]
        found.sort(key=lambda place: -shared_ending(place.partition("::")[0].lower(), path.lower()))
        return tuple(found[:_MOST])

    with suppress(TextError):
        if snapshot.commit is None:
            return find()
        key = digest("lookalikes", snapshot.commit, path, name or "")
        return snapshot.sources.cache.remember(key, find)
    return ()


def _symbols(snapshot: Snapshot, path: str, name: str) -> list[str]:
    """That name in another file, or else under another owner or with a typo in this one."""
    if elsewhere := [f"{file}::{symbol.name}" for file, symbol in symbols_named(snapshot, name) if symbol]:
        return elsewhere
    source, wanted = snapshot.source(path), spelling.own_name(name, path).lower()
    symbols = source.outline.symbols if source else ()
    scored = sorted((-similarity(wanted, symbol.parts[-1].lower()), symbol.name) for symbol in symbols)
    return [f"{path}::{other}" for score, other in scored if -score >= _NEAR]
