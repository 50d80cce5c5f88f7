"""Follow what a mention named into the repo to which it has moved."""

import time
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.codebase.history.moves import last_place, whereabouts
from stilltrue.codebase.history.reads import as_within
from stilltrue.codebase.history.word_index import WordIndex, stems_of
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.errors import TextError
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import Definition, fate_of

if TYPE_CHECKING:
    from stilltrue.codebase.tracking.follow_repos import RepoMove


class NewHome(NamedTuple):
    """The repo that received some code, the step at which it did, and the path there."""

    code: WordIndex
    step: int
    path: str
    symbol: Symbol | None

    def path_today(self) -> str | None:
        code = self.code
        if self.path == "." or code.has(self.path, code.tip):
            code.files_read.update(code.files_of(self.path))
            return self.path
        return whereabouts(code, self.path, self.step)[1]

    def definition(self, step: int) -> Definition | None:
        """The symbol as it was at that step of its new repo, if it was still there."""
        if self.symbol is None:
            return None
        return fate_of(self.code, Definition(self.path, self.symbol, self.step)).at(self.code, step)


def follow_file(context: NoteContext, code: WordIndex, path: str, since: int) -> NewHome | None:
    """Find a file or folder that `code` had at that step, and has nowhere now."""
    path, step = last_place(code, path, since)
    return follow_word(context, code, "", path, step)


def follow_definition(context: NoteContext, code: WordIndex, definition: Definition) -> NewHome | None:
    """Find a symbol that `code` has lost."""
    places, step = fate_of(code, definition)
    path, symbol, _ = places[-1]
    return None if step is None else follow_word(context, code, symbol.word, path, step, symbol)


def follow_word(
    context: NoteContext, code: WordIndex, word: str, path: str, step: int, symbol: Symbol | None = None
) -> NewHome | None:
    """Find what one step took out of a file: a word, a symbol, or with neither the file itself."""
    known = {each.repo: each for each in context.all_repos}
    context.searched.update(known.values())
    move = code.remember(
        ("left", path, step, word, symbol), partial(_move, code, known, word, path, step, symbol)
    )
    if move is None:
        return None
    there = _history_of(move.repo, known, code)
    arrival = there.landings[move.commit.id]
    there.read_back_to(arrival)
    if move.repo not in known:
        code.misses += 1  # no cached answer would notice a change in a submodule's checkout
    return NewHome(there, arrival, move.path, symbol)


def _move(
    code: WordIndex, known: dict[Repo, WordIndex], word: str, path: str, step: int, symbol: Symbol | None
) -> "RepoMove | None":
    from stilltrue.codebase.tracking.arrivals import Arrivals
    from stilltrue.codebase.tracking.follow_repos import Loss, find_move, grep_holders

    def holders(arrivals: Arrivals, word: str) -> Iterable[str]:
        if code.is_diff or arrivals.repo not in known:
            return grep_holders(arrivals, word)
        other = known[arrivals.repo]
        since = max(0, other.landings[arrivals.files[0].commit.id] - 1)
        other.read_back_to(since)
        return other.suspects(word, since)

    before, after = code.snapshot_before(step), code.snapshot(step)
    commit = after.commit and code.repo.history.get(after.commit)
    loss = Loss(code.repo, before, after, commit.time if commit else _now(), path, word, symbol)
    # It may yet arrive, and a file under another name too.
    names = [word] if word else map(as_within, [path, *stems_of(path)[-1:]])
    code.files_read.update(filter(None, [*names, code.blob(path, step - 1)]))
    try:
        return find_move(loss, known, holders)
    except TextError:
        code.misses += 1  # the next run may have the submodule
        raise


def _now() -> int:
    """The end of this hour, so that the questions of one run share their reading."""
    return (int(time.time()) // 3600 + 1) * 3600


def _history_of(repo: Repo, known: dict[Repo, WordIndex], asking: WordIndex) -> WordIndex:
    """A diff knows the other repos only as they are today, and a submodule may be none of the known ones."""
    if repo in known and not asking.is_diff:
        return known[repo]
    return asking.remember(("history", repo), lambda: WordIndex(repo, False, asking.wanted))
