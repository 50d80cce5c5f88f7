"""Have `git commit` stop if it is about to commit anything but what we meant.

Git reads the files and the index itself, a moment after we have looked at them. It starts the message's
editor once the commit's content is fixed, and gives up if that fails. So a comparison stands in for it.
A pre-commit hook may format our files before then, so their content is compared just before it starts.
"""

import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stilltrue.git.checkout import Checkout
from stilltrue.git.process import null_separated

NOT_AS_MEANT = "a file changed just as git read it"
SAVED_BEFORE_HOOK = "a file changed just before the pre-commit hook"
_STAGED = ("diff", "--cached", "-z", "--no-renames", "--no-relative", "--no-abbrev", "--no-color")


def checking_editor(checkout: Checkout, paths: list[str] | None, hooks: Path) -> str:
    """Return a command for GIT_EDITOR that passes only a commit of `paths` as they are on disk now.

    With `paths` None, it passes only what is staged now.
    """
    detail = "--name-only" if _has_pre_commit_hook(checkout, hooks) else "--raw"
    # Git adds the message's file as an argument, which the last word swallows.
    return f"{_comparison(checkout, paths, detail, NOT_AS_MEANT)}; true"


@contextmanager
def checking_hooks(checkout: Checkout, paths: list[str] | None, own: Path) -> Iterator[tuple[str, ...]]:
    """Yield the options that have git compare the content before `pre-commit`, and run the user's hooks."""
    if not os.access(own / "pre-commit", os.X_OK):
        yield ()
        return
    comparison = _comparison(checkout, paths, "--raw", SAVED_BEFORE_HOOK)
    # Git hands its options on to a hook, whose own git commands must not see this folder.
    settings = f"export GIT_CONFIG_PARAMETERS={shlex.quote(os.environ.get('GIT_CONFIG_PARAMETERS', ''))}"
    with tempfile.TemporaryDirectory(prefix="stilltrue-hooks-", dir=checkout.git_dir) as folder:
        for hook in (each for each in own.iterdir() if not each.suffix and os.access(each, os.X_OK)):
            first = comparison if hook.name == "pre-commit" else ""
            script = f'#!/bin/sh\n{settings}\n{first}\nexec {shlex.quote(str(hook))} "$@"\n'
            Path(folder, hook.name).write_bytes(os.fsencode(script))
            Path(folder, hook.name).chmod(0o700)
        # On a disk that runs no programs git would pass over these, and so over the user's.
        yield ("-c", f"core.hooksPath={folder}") if os.access(Path(folder, "pre-commit"), os.X_OK) else ()


def _comparison(checkout: Checkout, paths: list[str] | None, detail: str, refusal: str) -> str:
    """Return a shell command that exits with `refusal` unless what is staged is what `paths` hold now."""
    listing = (*_STAGED, detail)
    expected = checkout.git.run(*listing) if paths is None else _if_staged_alone(checkout, paths, listing)
    found = f"$(git {shlex.join(listing)} | git hash-object --stdin)"
    stop = f"echo {shlex.quote(refusal)} >&2; exit 1"
    return f'test "{found}" = {checkout.git.blob_id(expected)} || {{ {stop}; }}'


def _if_staged_alone(checkout: Checkout, paths: list[str], listing: tuple[str, ...]) -> bytes:
    """Run `listing` on a scratch index that holds HEAD and `paths`."""
    with tempfile.TemporaryDirectory() as folder:

        def run(*args: str, stdin: bytes = b"") -> bytes:
            index = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
            return checkout.git.run("-c", "core.splitIndex=false", *args, stdin=stdin, env=index)

        run("read-tree", checkout.head() or "--empty")
        run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=null_separated(paths))
        return run(*listing)


def hooks_folder(checkout: Checkout) -> Path:
    return checkout.git.folder / checkout.git.text("rev-parse", "--git-path", "hooks")


def _has_pre_commit_hook(checkout: Checkout, hooks: Path) -> bool:
    git, script = checkout.git, hooks / "pre-commit"
    return os.access(script, os.X_OK) or bool(git.ask("config", "--get-regexp", r"^hook\.", "^pre-commit$"))
