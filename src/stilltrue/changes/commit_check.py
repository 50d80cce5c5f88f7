"""Have `git commit` stop if it is about to commit anything but what we meant.

Git reads the files and the index itself, a moment after we have looked at them. It starts the message's
editor once the commit's content is fixed, and gives up if that fails. So a comparison stands in for it.
"""

import os
import shlex
import tempfile
from pathlib import Path

from stilltrue.git.checkout import Checkout
from stilltrue.git.process import null_separated

NOT_AS_MEANT = "a file changed just as git read it"
_STAGED = ("diff", "--cached", "-z", "--no-renames", "--no-relative", "--no-abbrev", "--no-color")


def checking_editor(checkout: Checkout, paths: list[str] | None) -> str:
    """Return a command for GIT_EDITOR that passes only a commit of `paths` as they are on disk now.

    With `paths` None, it passes only what is staged now.
    """
    # A pre-commit hook may format our files, so then only their names can be compared.
    listing = (*_STAGED, "--name-only" if _has_pre_commit_hook(checkout) else "--raw")
    expected = checkout.git.run(*listing) if paths is None else _if_staged_alone(checkout, paths, listing)
    found = f"$(git {shlex.join(listing)} | git hash-object --stdin)"
    refusal = f"echo {shlex.quote(NOT_AS_MEANT)} >&2; exit 1"
    # Git adds the message's file as an argument, which the last word swallows.
    return f'test "{found}" = {checkout.git.blob_id(expected)} || {{ {refusal}; }}; true'


def _if_staged_alone(checkout: Checkout, paths: list[str], listing: tuple[str, ...]) -> bytes:
    """Run `listing` on a scratch index that holds HEAD and `paths`."""
    with tempfile.TemporaryDirectory() as folder:

        def run(*args: str, stdin: bytes = b"") -> bytes:
            index = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
            return checkout.git.run("-c", "core.splitIndex=false", *args, stdin=stdin, env=index)

        run("read-tree", checkout.head() or "--empty")
        run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=null_separated(paths))
        return run(*listing)


def _has_pre_commit_hook(checkout: Checkout) -> bool:
    git = checkout.git
    script = git.folder / git.text("rev-parse", "--git-path", "hooks/pre-commit")
    return os.access(script, os.X_OK) or bool(git.ask("config", "--get-regexp", r"^hook\.", "^pre-commit$"))
