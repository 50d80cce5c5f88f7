"""One commit of our paths alone, beside a person and a backup plugin that use the same repository."""

import sys
import time
import unicodedata
from collections.abc import Callable, Collection, Container, Iterable
from contextlib import nullcontext
from typing import NamedTuple

from stilltrue.changes.commit_check import (
    NOT_AS_MEANT,
    SAVED_BEFORE_HOOK,
    checking_editor,
    checking_hooks,
    hooks_folder,
)
from stilltrue.changes.pathspecs import pathspecs
from stilltrue.changes.plan import Move
from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from stilltrue.git.process import GitError, null_separated
from stilltrue.wording import listed

_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.0, 1.0, 1.5, 2.0, 3.0)
_CONTENTION = (
    ".lock': File exists",
    "cannot lock ref",
    "empty commit message",  # two commits at once share one message file
)
_STAND_IN = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "stilltrue"), ("EMAIL", "stilltrue@localhost"))
}
NO_GIT = "The vault is not in a git repository, so nothing is committed."
NO_IDENTITY = (
    "git has no identity here, so the commit is signed `stilltrue`. "
    "Set yours with `git config --global user.name NAME` and `user.email ADDRESS`."
)
DETACHED = (
    "The vault's HEAD is detached, so the files are written but not committed. "
    "After `git switch BRANCH`, the next `stilltrue reconcile` commits them."
)


class Committed(NamedTuple):
    id: str | None  # None when nothing was left to commit
    warnings: tuple[str, ...] = ()
    paths: Collection[str] = ()  # as git spells them


def refuse_during_operation(checkout: Checkout) -> None:
    # A commit made now would succeed, and `--abort` would drop it.
    if operation := checkout.operation():
        raise StilltrueError(f"A git {operation} is under way in {checkout.top}. Finish it, and run again.")


def as_git_spells(path: str, known: Container[str]) -> str:
    """On a Mac git composes the accents of a name that the disk keeps apart."""
    if path.isascii() or path in known:
        return path
    composed = unicodedata.normalize("NFC", path)
    return composed if composed in known else path


def needs_whole_index(checkout: Checkout, moves: Iterable[Move]) -> bool:
    """Where git ignores case, `commit --only` cannot record a change of case."""
    respelled = any(move.is_respelling for move in moves)
    return respelled and checkout.git.ask("config", "--type=bool", "core.ignorecase") == "true"


def refuse_staged(checkout: Checkout, ours: Container[str] = ()) -> None:
    if staged := [path for path in checkout.staged() if path not in ours]:
        raise StilltrueError(
            "git cannot commit a change of letter case apart from what is staged. "
            "Commit or unstage these, and run again:" + listed(staged)
        )


def commit_paths(
    checkout: Checkout,
    ready: Callable[[], Iterable[str]],
    message: str,
    moves: Collection[Move] = (),
    allow_empty: bool = False,
) -> Committed:
    """Commit the `ready` paths as they are on disk: changed, new or deleted. Ignored ones are passed over.

    `ready` is asked again after each wait, so that an edit made meanwhile stays out.
    On a detached HEAD nothing is committed, since the next `git switch` would leave the commit behind.
    """
    has_identity = all(checkout.git.ask("var", f"GIT_{role}_IDENT") for role in ("AUTHOR", "COMMITTER"))
    identity = {} if has_identity else _STAND_IN
    whole_index = needs_whole_index(checkout, moves)
    refused: list[tuple[str, list[str]]] = []
    for wait in (*_WAITS, None):
        refuse_during_operation(checkout)
        if not checkout.branch():
            return Committed(None, (DETACHED,))
        head, wanted = checkout.head(), set(ready())
        paths: list[str] = []
        try:
            paths = _stage_moves(checkout, wanted, moves) if whole_index else _stage(checkout, wanted)
            if not paths and not allow_empty:
                return Committed(None)  # someone else committed our bytes
            only, hooks = None if whole_index else paths, hooks_folder(checkout)
            # What is refused twice is no race, but the work of the user's own hook or filter.
            checks_content = refused.count((NOT_AS_MEANT, paths)) < 2
            editor = checking_editor(checkout, only, hooks) if checks_content else None
            checks_hooks = refused.count((SAVED_BEFORE_HOOK, paths)) < 2
            with checking_hooks(checkout, only, hooks) if checks_hooks else nullcontext(()) as options:
                if whole_index:
                    refuse_staged(checkout, _with_composed(wanted))
                if not wanted.issubset(ready()):
                    continue  # saved just now, so the checks may expect the user's bytes
                _commit(checkout, only, message, identity, editor, options)
            return Committed(checkout.head(), () if has_identity else (NO_IDENTITY,), paths)
        except GitError as error:
            is_locked = any(sign in error.stderr for sign in _CONTENTION)
            refusals = [(sign, paths) for sign in (NOT_AS_MEANT, SAVED_BEFORE_HOOK) if sign in error.stderr]
            refused += refusals
            if wait is None or not (is_locked or refusals or checkout.head() != head):
                raise StilltrueError(_failure(error, is_locked)) from error
            time.sleep(wait)
    raise StilltrueError("The files are written but not committed, as they keep being saved. Run again.")


def _stage(checkout: Checkout, ready: set[str]) -> list[str]:
    """The ready paths that differ from HEAD, each made known to git."""
    statuses = checkout.uncommitted()
    paths = [path for path in (as_git_spells(path, statuses) for path in sorted(ready)) if path in statuses]
    # New files, and those of which a backup staged an earlier version and that may now equal HEAD.
    if unsettled := [path for path in paths if " " not in statuses[path]]:
        _update_index(checkout, unsettled, "--add", "--remove")
        statuses = checkout.uncommitted()
    return [path for path in paths if path in statuses]


def _stage_moves(checkout: Checkout, ready: set[str], moves: Collection[Move]) -> list[str]:
    tracked = checkout.committed_blobs()
    gone = {move.old for move in moves} & ready
    arrived = {move.new for move in moves} & ready
    kept = [path for path in ready - gone if path in arrived or as_git_spells(path, tracked) in tracked]
    refuse_staged(checkout, _with_composed(ready))
    _update_index(checkout, [as_git_spells(path, tracked) for path in gone], "--force-remove")
    _update_index(checkout, kept, "--add", "--remove")
    return checkout.staged()


def _with_composed(paths: set[str]) -> set[str]:
    return paths | {unicodedata.normalize("NFC", path) for path in paths}


def _update_index(checkout: Checkout, paths: list[str], *options: str) -> None:
    stdin = null_separated(paths)
    checkout.git.run("update-index", *options, "-z", "--stdin", stdin=stdin, start_new_session=True)


def _commit(
    checkout: Checkout,
    only: list[str] | None,
    message: str,
    identity: dict[str, str],
    editor: str | None,
    options: tuple[str, ...],
) -> None:
    """Run `git commit`: with `only` None for all that is staged, and with it empty for the message alone."""
    paths = ("--pathspec-from-file=-", "--pathspec-file-nul") if only else ("--allow-empty",)
    scope = () if only is None else ("--only", *paths)
    check = ("--edit", "--no-status") if editor else ()
    checkout.git.run(
        *options,
        *("commit", "--quiet", "--cleanup=whitespace", "--message", message, *check, *scope),
        stdin=null_separated(pathspecs(checkout, only or (), may_widen=bool(editor))),
        literal=False,
        env=identity | ({"GIT_EDITOR": editor} if editor else {}),
        # In its own session git outlives a kill of ours, and leaves no lock behind. A terminal may be
        # needed for a signing passphrase, though, and there Ctrl-C lets git clean up.
        start_new_session=not (sys.stdin and sys.stdin.isatty()),
    )


def _failure(error: GitError, contended: bool) -> str:
    remedy = "If no other git is running, delete that lock file" if contended else "Fix that (a git hook?)"
    return f"The files are written but not committed: {error}\n{remedy}; the next run commits them."
