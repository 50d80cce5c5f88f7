"""Find the other repo to which code has moved. Only its content is proof: a name is none."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import SUBMODULE, CommitSnapshot, Snapshot
from stilltrue.codebase.repos.submodules import submodule_repo
from stilltrue.codebase.roles import is_source_file
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.codebase.tracking.arrivals import Arrivals, Received, arrivals_around, inherited, received
from stilltrue.codebase.tracking.evidence import code_of, has_distinctive_body, is_distinctive, telling_tokens
from stilltrue.codebase.tracking.follow_files import (
    file_lines,
    is_kept,
    is_scaffold,
    shared_ending,
    similarity,
)
from stilltrue.codebase.tracking.location import sight
from stilltrue.errors import TextError
from stilltrue.git.log import Commit
from stilltrue.git.process import GitError
from stilltrue.paths import folders_of

_SHARED_LINES, _SHARED_TOKENS, _BEYOND_A_TEMPLATE = 0.5, 0.75, 0.75
_MOST_FILES = 20  # of a folder that are followed, and of a repo that are read for one name

Holders = Callable[[Arrivals, str], Iterable[str]]  # the files of a repo that may have received a word


class Loss(NamedTuple):
    """A file or folder, or a word or symbol in a file, that one change took out of a repo."""

    repo: Repo
    before: CommitSnapshot
    after: Snapshot
    time: int
    path: str
    word: str = ""
    symbol: Symbol | None = None


class RepoMove(NamedTuple):
    """Where lost code turned up."""

    repo: Repo
    commit: Commit  # of that repo's judged branch
    path: str  # "." for a folder that became the whole repo


def grep_holders(arrivals: Arrivals, word: str) -> list[str]:
    """The files that had the word after the last of these arrivals."""
    repo, commit = arrivals.repo, arrivals.files[-1].commit.id
    key = digest("holders", commit, word)
    return repo.sources.cache.remember(key, lambda: repo.git.grep("-lIFw", [word], commit))


def find_move(loss: Loss, repos: Iterable[Repo], holders: Holders = grep_holders) -> RepoMove | None:
    """The one place in these repos that received the code at about that time.

    Raises TextError if it went into a submodule that this machine lacks.
    """
    others = [repo for repo in repos if repo.name != loss.repo.name]
    for folder in folders_of([loss.path]):
        if (entry := loss.after.entry(folder)) and entry.kind == SUBMODULE:
            repo = submodule_repo(loss.repo, folder, entry.id, others)
            commit = repo.history.get(repo.history.arrival(entry.id))
            below = loss.path[len(folder) + 1 :]
            # At the same place in the checkout, even a short file is the same one.
            if commit and _has(loss, repo.at(commit.id), below):
                return RepoMove(repo, commit, below)
            return _search(loss, [inherited(repo, commit)], holders) if commit else None
    places = []
    for repo in others:
        with suppress(TextError, GitError):  # an empty or damaged repo has received nothing
            places.append(arrivals_around(loss.time, loss.repo, repo))
    places = [each for each in places if each.files]
    return _search(loss, places, holders) if places else None


def _search(loss: Loss, places: list[Arrivals], holders: Holders) -> RepoMove | None:
    if loss.before.source(loss.path) is None:
        return _folder_move(loss, places)
    if (move := _best(loss, _by_file_name(loss, places))) and not _may_share_a_template(loss, move):
        return move
    if loss.word:
        return _best(loss, _by_word(loss, places, holders))
    # A manifest, a template or a file of a few lines proves nothing, and so goes only where its folder goes.
    folder, name = posixpath.split(loss.path)
    has_company = folder and not loss.after.files(folder) and len(loss.before.files(folder)) > 1
    if has_company and (move := _folder_move(loss._replace(path=folder), places)):
        path, there = posixpath.normpath(f"{move.path}/{name}"), move.repo.at(move.commit.id)
        return move._replace(path=path) if there and there.entry(path) else None
    return None


def _may_share_a_template(loss: Loss, move: RepoMove) -> bool:
    """Whether two documents or files of settings are only as alike as sibling repos often have them."""
    if loss.word or is_source_file(loss.path):
        return False
    had, there = file_lines(loss.before, loss.path), move.repo.at(move.commit.id)
    return bool(had and there and similarity(had, file_lines(there, move.path)) < _BEYOND_A_TEMPLATE)


def _best(loss: Loss, moves: Iterable[RepoMove]) -> RepoMove | None:
    """The only one, or else the only one that has kept most of the old path."""
    scored = [(shared_ending(loss.path, move.path), move) for move in moves]
    best = [move for score, move in scored if score == max(score for score, _ in scored)]
    return best[0] if len(best) == 1 else None


def _by_file_name(loss: Loss, places: list[Arrivals]) -> Iterator[RepoMove]:
    entry = loss.before.entry(loss.path)
    for arrivals in places:
        yield from _moves_among(loss, arrivals, arrivals.like(loss.path, entry.id if entry else ""))


def _by_word(loss: Loss, places: list[Arrivals], holders: Holders) -> Iterator[RepoMove]:
    suffix = posixpath.splitext(loss.path)[1]
    for arrivals in places:
        if suffix in arrivals.suffixes:
            with suppress(GitError):
                paths = (path for path in holders(arrivals, loss.word) if path in arrivals.by_path)
                alike = [path for path in paths if language_of(path) == language_of(loss.path)]
                yield from _moves_among(loss, arrivals, alike)


def _moves_among(loss: Loss, arrivals: Arrivals, paths: list[str]) -> Iterator[RepoMove]:
    for path in sorted(paths, key=lambda path: -shared_ending(loss.path, path))[:_MOST_FILES]:
        with suppress(TextError):
            first = _first_with(loss, arrivals, path)
            if first and _is_same(loss, arrivals, first) and not _has_stayed(loss):
                yield RepoMove(arrivals.repo, first.commit, path)


def _has_stayed(loss: Loss) -> bool:
    """Whether its own repo keeps a recent copy of the file, as after a move that took two commits."""
    own, entry = received(loss.repo, loss.time), loss.before.entry(loss.path)
    copies = (path for path in own.like(loss.path, entry.id if entry else "") if own.by_path[path][0].is_new)
    return any(
        _has(loss, loss.after, path) and is_kept(loss.path, loss.before, path, loss.after) for path in copies
    )


def _first_with(loss: Loss, arrivals: Arrivals, path: str) -> Received | None:
    """The version of a file that brought what was lost, unless the file had that all along."""
    versions, repo = arrivals.by_path[path], arrivals.repo
    if not versions[0].is_new and _has(loss, repo.at(versions[0].commit.parents[0]), path):
        return None
    first = next((each for each in versions if _has(loss, repo.at(each.commit.id), path)), None)
    if first is None or arrivals.is_inherited:
        return first
    # What the other repo had first, such as a helper that was copied from there, did not move there.
    earlier = loss.repo.history.at(first.commit.time - 1) if first.commit.time < loss.time else None
    was_ours = first.commit.time >= loss.time or (earlier and _has(loss, loss.repo.at(earlier.id), loss.path))
    return first if was_ours else None


def _has(loss: Loss, snapshot: Snapshot | None, path: str) -> bool:
    source = snapshot and snapshot.source(path)
    if not source or not loss.word:
        return bool(source)
    if not re.search(rb"(?<!\w)%s(?!\w)" % re.escape(loss.word.encode()), source.data):
        return False
    return not loss.symbol or bool(source.find(loss.symbol.identity))


def _is_same(loss: Loss, arrivals: Arrivals, first: Received) -> bool:
    """Whether the code itself, or else the code around it, is too alike for chance."""
    there, had = arrivals.repo.at(first.commit.id), file_lines(loss.before, loss.path)
    if there is None or is_scaffold(loss.path):
        return False
    if not loss.word:
        return is_distinctive(had) and is_kept(loss.path, loss.before, first.path, there)
    own: set[str] = set()
    if loss.symbol and (old := sight(loss.before, loss.path, loss.symbol)):
        own, new = {line.strip() for line in old.lines()}, sight(there, first.path, loss.symbol)
        if new and has_distinctive_body(old):
            then, now = (telling_tokens(code_of(each)) for each in (old, new))
            if len(then & now) >= _SHARED_TOKENS * max(len(then), len(now)):
                return True
    earlier = None if first.is_new else arrivals.repo.at(first.commit.parents[0])
    came = {*file_lines(there, first.path)} - {*(file_lines(earlier, first.path) if earlier else ())}
    went = {*had} - {*file_lines(loss.after, loss.path)}
    shared = came & went
    return len(shared) >= _SHARED_LINES * min(len(came), len(went)) and is_distinctive(shared - own)


def _folder_move(loss: Loss, places: list[Arrivals]) -> RepoMove | None:
    """The folder of another repo that received most of the files that can prove anything."""
    files = [path for path in loss.before.files(loss.path) if not is_scaffold(path)]
    spread = files[:: max(1, len(files) // _MOST_FILES)]
    sample = [path for path in spread if is_distinctive(file_lines(loss.before, path))]
    found = []
    for path in sample:
        member, below = loss._replace(path=path), path[len(loss.path) :]
        for move in _by_file_name(member, places):
            if f"/{move.path}".endswith(below):
                found.append(move._replace(path=move.path[: -len(below)] or "."))
    votes = Counter((move.repo, move.path) for move in found)
    latest = {(move.repo, move.path): move for move in sorted(found, key=lambda move: move.commit.time)}
    return _best(loss, (latest[place] for place, count in votes.items() if count * 2 > len(sample)))
