"""Dating and resolving the references of all notes, on every core and one cited file at a time."""

from collections import defaultdict
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Any

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.codebase.tracking.location import CodeLocation, sight
from stilltrue.errors import TextError
from stilltrue.forking import forked_map
from stilltrue.migrate.refs.clues import Clues, clue_reader
from stilltrue.migrate.refs.code_log import CodeLog
from stilltrue.migrate.refs.resolving import NoteResolver, Resolved, Unresolved
from stilltrue.migrate.refs.version_choice import Reference
from stilltrue.note_history.log import NoteLogs
from stilltrue.note_history.origins import Origins
from stilltrue.paths import file_name
from stilltrue.progress import Progress
from stilltrue.prose.binding.dating import Moment, moments_of
from stilltrue.prose.binding.places import RepoFinder
from stilltrue.prose.citations import Citation
from stilltrue.vault.vault import Vault

_Position = tuple[str, int]  # a note's path, and which of its references

_LEAST_SHARE = 20  # of notes


def date_all(
    vault: Vault, repos: Repos, cited: dict[str, list[Citation]], progress: Progress
) -> dict[str, list[Moment]]:
    """Find when each citation was written. The result is by the note's path."""
    logs, origins_in = NoteLogs(vault), cache(Origins)

    def dated(path: str) -> list[tuple[Any, ...]]:
        log, places = logs.of(path), [(each.line, each.start, each.end) for each in cited[path]]
        moments, _ = moments_of(origins_in(log) if log else None, vault.note(path), places)
        return [(*moment[:-1], list(map(str, moment.days))) for moment in moments]

    found = repos.spread(dated, list(cited), None, progress, "Dating references")
    return {
        path: [Moment._make((*row, tuple(map(date.fromisoformat, days)))) for *row, days in rows]
        for path, rows in zip(cited, found, strict=True)
    }


def resolve_all(
    vault: Vault,
    repos: Repos,
    places: RepoFinder[CodeLog],
    cited: dict[str, list[Citation]],
    moments: dict[str, list[Moment]],
    progress: Progress,
) -> dict[str, list[Resolved | Unresolved]]:
    """Find the code of each citation, or why it cannot be told. The result is by the note's path."""

    def clues_of(path: str) -> list[tuple[Any, ...]]:
        clues = clue_reader(vault.note(path), cited[path], places.by_name)
        return [tuple(clues(citation)) for citation in cited[path]]

    references = {
        path: list(map(Reference, cited[path], map(Clues._make, clues), moments[path]))
        for path, clues in zip(cited, forked_map(clues_of, list(cited), _LEAST_SHARE), strict=True)
    }
    resolver = cache(lambda path: NoteResolver(vault.note(path), references[path], places))

    def resolved(group: list[_Position]) -> list[Any]:
        found = [resolver(path).resolve(references[path][at]) for path, at in group]
        for each in found:
            if isinstance(each, Resolved):
                _read_today(each)
        vault.cache.save()  # for the other processes, and so that outlines do not pile up in memory
        return [*map(_plain, found)]

    groups = _by_file(cited)
    results = repos.spread(resolved, groups, 8, progress, "Reading references")
    rows = {
        position: row
        for group, found in zip(groups, results, strict=True)
        for position, row in zip(group, found, strict=True)
    }
    return {
        path: [_outcome(rows[path, at], each, repos) for at, each in enumerate(found)]
        for path, found in references.items()
    }


def _read_today(resolved: Resolved) -> None:
    """Parse today's version of the file ahead of judging, while the cited one is still in memory."""
    for code in resolved.code:
        with suppress(TextError):
            sight(resolved.repo.judged, code.path, code.symbol)


def _by_file(cited: dict[str, list[Citation]]) -> list[list[_Position]]:
    """Group the citations by file. The largest group is first, so that no core is left with it at the end."""
    by_name, bare = defaultdict[str, list[_Position]](list), defaultdict[str, list[_Position]](list)
    rows = ((each.file, path, at) for path, found in cited.items() for at, each in enumerate(found))
    for file, path, at in sorted(rows):
        (by_name[file_name(file)] if file else bare[path]).append((path, at))
    # A bare line is tried in the files that its note cites, which by then have been read.
    return [group for kind in (by_name, bare) for group in sorted(kind.values(), key=len, reverse=True)]


def _plain(outcome: Resolved | Unresolved) -> tuple[str | None, Any]:
    if isinstance(outcome, Unresolved):
        return None, tuple(outcome)
    return outcome.repo.name, [
        (snapshot.commit, path, symbol and tuple(symbol), fingerprint)
        for snapshot, path, symbol, fingerprint, _ in outcome.code
    ]


def _outcome(plain: tuple[str | None, Any], reference: Reference, repos: Repos) -> Resolved | Unresolved:
    name, rows = plain
    if name is None:
        return Unresolved(*rows)
    repo, code = repos.get(name), []
    assert repo
    for commit, path, symbol, fingerprint in rows:
        snapshot = repo.at(commit)
        assert snapshot
        code.append(CodeLocation(snapshot, path, symbol and Symbol._make(symbol), fingerprint))
    return Resolved(reference, repo, code)
