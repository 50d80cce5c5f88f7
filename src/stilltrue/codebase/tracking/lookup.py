"""Find the code that a person names: `path::Symbol`, `path:LINE`, a path or a bare symbol."""

import re
from contextlib import suppress
from pathlib import Path

from stilltrue.code_reference import parse_place, path_in_repo, paths_ending_in
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols import spelling
from stilltrue.codebase.symbols.formats import format_of
from stilltrue.codebase.symbols.instances import narrowed
from stilltrue.codebase.symbols.symbol import Symbol, symbol_at
from stilltrue.codebase.tracking.location import CodeLocation, means_whole_file, sight
from stilltrue.errors import TextError
from stilltrue.git.process import GitError


def search(repo: Repo, reference: str) -> list[CodeLocation]:
    """Every match in the working tree, which is what the person sees, or else on the judged branch."""
    found = _search(repo, repo.worktree, reference) if repo.worktree else []
    with suppress(TextError):
        return found or _search(repo, repo.judged, reference)
    return []


def _search(repo: Repo, snapshot: Snapshot, reference: str) -> list[CodeLocation]:
    path, name, line = parse_place(reference)
    paths = _paths(repo, snapshot, path)
    places: list[tuple[str, Symbol | None]]
    if line is not None:
        places = [(path, _symbol_around(snapshot, path, line)) for path in paths if snapshot.source(path)]
    elif paths and not name and re.search("[./]", path):
        places = [(path, None) for path in paths]
    elif paths and name and all(map(snapshot.source, paths)):
        places = [place for path in paths for place in _named(snapshot, path, name)]
    else:
        places = symbols_named(snapshot, reference)
        places = [place for place in places if place[1] and place[1].name == reference] or places
        places = places or [(path, None) for path in paths if not name] or _keys_named(snapshot, reference)
    return [found for path, symbol in places if (found := sight(snapshot, path, symbol))]


def symbols_named(snapshot: Snapshot, name: str) -> list[tuple[str, Symbol | None]]:
    return [
        place
        for path in filter(language_of, _mentioning(snapshot, name))
        for place in _named(snapshot, path, name)
    ]


def _keys_named(snapshot: Snapshot, name: str) -> list[tuple[str, Symbol | None]]:
    """With no file to go by, only a full name counts."""
    paths = filter(format_of, _mentioning(snapshot, name))
    places = (place for path in paths for place in _named(snapshot, path, name))
    return [(path, symbol) for path, symbol in places if symbol and symbol.name == name]


def _paths(repo: Repo, snapshot: Snapshot, written: str) -> list[str]:
    """From the repo's root, from the current folder, or by their ending."""
    if path := path_in_repo(repo.root, written, (repo.root, Path()), snapshot.entry):
        return [path]
    return paths_ending_in(written, snapshot.files()) if "." in written else []


def _symbol_around(snapshot: Snapshot, path: str, line: int) -> Symbol | None:
    source = snapshot.source(path)
    symbol = symbol_at(source.outline.symbols, line) if source and language_of(path) else None
    if symbol is None and language_of(path):
        raise TextError(f"line {line} of {path} is in no symbol. Name one, or give the path alone")
    return symbol


def _named(snapshot: Snapshot, path: str, name: str) -> list[tuple[str, Symbol | None]]:
    source = snapshot.source(path)
    with suppress(TextError):
        if means_whole_file(snapshot, path, name):
            return [(path, None)]
        return [
            (path, narrowed(name, symbol))
            for symbol in spelling.resolve(name, path, source.outline.symbols if source else ())
        ]
    return []


def _mentioning(snapshot: Snapshot, name: str) -> list[str]:
    try:
        return snapshot.git.grep("-lF", [spelling.own_name(name)], snapshot.commit or "--untracked")
    except (GitError, TextError):
        return []
