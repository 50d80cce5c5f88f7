"""One commit of our paths alone, beside a person and a backup plugin that use the same repository."""

import sys
import time
from typing import NamedTuple

from stilltrue.errors import StilltrueError
from stilltrue.git import GitError, null_separated
from stilltrue.vault.checkout import Checkout

_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.0, 1.0, 1.5, 2.0, 3.0)
_CONTENTION = (".lock", "cannot lock ref", "unable to write new index file", "unable to write new_index")
_FROM_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")
_STAND_IN = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "stilltrue"), ("EMAIL", "stilltrue@localhost"))
}
NO_IDENTITY = (
    "git has no identity here, so the commit is signed `stilltrue`. "
    "Set yours with `git config --global user.name NAME` and `user.email ADDRESS`."
)


class Commit(NamedTuple):
    id: str | None  # None when nothing was left to commit
    warnings: tuple[str, ...] = ()


def refuse_during_operation(checkout: Checkout) -> None:
    # A commit made now would succeed, and `--abort` would drop it.
    if operation := checkout.operation():
        raise StilltrueError(f"A git {operation} is under way in {checkout.top}. Finish it, and run again.")


def commit_paths(checkout: Checkout, paths: list[str], message: str) -> Commit:
    """Commit these paths as they are on disk: changed, new or deleted. Ignored ones are passed over."""
    has_identity = all(checkout.git.ask("var", f"GIT_{role}_IDENT") for role in ("AUTHOR", "COMMITTER"))
    for wait in (*_WAITS, None):
        refuse_during_operation(checkout)
        remaining = _remaining(checkout, paths)
        if not remaining:
            return Commit(None)  # someone else committed our bytes
        try:
            _commit(checkout, remaining, message, {} if has_identity else _STAND_IN)
            return Commit(checkout.head(), () if has_identity else (NO_IDENTITY,))
        except GitError as error:
            contended = any(sign in error.stderr for sign in _CONTENTION)
            overtaken = not contended and _remaining(checkout, paths).keys() != remaining.keys()
            if wait is None or not (contended or overtaken):
                raise StilltrueError(_failure(error, contended)) from error
            time.sleep(wait)
    raise AssertionError("the last attempt returns or raises")


def _remaining(checkout: Checkout, paths: list[str]) -> dict[str, str]:
    uncommitted = checkout.uncommitted()
    return {path: uncommitted[path] for path in paths if path in uncommitted}


def _commit(checkout: Checkout, statuses: dict[str, str], message: str, identity: dict[str, str]) -> None:
    # In its own session git outlives a kill of ours, and leaves no lock behind. A terminal may be
    # needed for a signing passphrase, though, and there Ctrl-C lets git clean up.
    detached = not (sys.stdin and sys.stdin.isatty())
    if untracked := [path for path, status in statuses.items() if status == "??"]:
        checkout.git.run("add", *_FROM_STDIN, stdin=null_separated(untracked), start_new_session=detached)
    # Magic on each path, since `--literal-pathspecs` would reach the user's hooks too.
    pathspecs = null_separated([f":(literal){path}" for path in statuses])
    checkout.git.run(
        *("commit", "--quiet", "--only", "--message", message, *_FROM_STDIN),
        stdin=pathspecs,
        literal=False,
        env=identity,
        start_new_session=detached,
    )


def _failure(error: GitError, contended: bool) -> str:
    remedy = "If no other git is running, delete that lock file" if contended else "Fix that (a git hook?)"
    return f"The files are written but not committed: {error}\n{remedy}; the next run commits them."
