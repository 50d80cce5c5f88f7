"""Tracked files that git is told to overlook: `git status` shows neither their edits nor their absence."""

import os
import posixpath
from urllib.parse import quote

from stilltrue.changes.plan import Move
from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from stilltrue.paths import composed, folded, folders_of
from stilltrue.wording import listed

SHOW_AGAIN = "`git update-index --no-skip-worktree FILE` or `--no-assume-unchanged FILE`"
OUTSIDE_SPARSE = "git has it, but it is not checked out here. Run `git sparse-checkout add` on its folder"


class Hidden:
    """Those marked skip-worktree or assume-unchanged, and those outside a sparse checkout."""

    def __init__(self, checkout: Checkout) -> None:
        self._git = checkout.git
        rows = self._git.fields("ls-files", "-z", "-v")
        paths = [row[2:] for row in rows if row[0] == "S" or row[0].islower()]
        self._absent = {path for path in paths if not os.path.lexists(self._git.folder / path)}
        self._marked = {composed(path) for path in paths if path not in self._absent}
        # Whatever the case, as another machine's disk may ignore it.
        self._absent_files = set(map(folded, self._absent))
        self._absent_folders = folders_of(self._absent_files)

    def is_marked(self, path: str) -> bool:
        return composed(path) in self._marked

    def is_taken(self, path: str) -> bool:
        """Whether to commit a new file here would replace one that is not checked out."""
        name = folded(path)
        return name in self._absent_folders or not self._absent_files.isdisjoint({name, *folders_of([name])})

    def refuse_migration(self, paths: list[str], moves: tuple[Move, ...]) -> None:
        if marked := list(filter(self.is_marked, paths)):
            raise StilltrueError(
                "The migration would commit files whose edits git is told to overlook. "
                f"Undo that with {SHOW_AGAIN}, and run again:" + listed(marked, 50)
            )
        if taken := list(filter(self.is_taken, paths)):
            raise StilltrueError(
                "The migration would replace files that git has outside this sparse checkout. "
                "Choose other names:" + listed(taken, 50)
            )
        if linking := self._mentioning(moves):
            raise StilltrueError(
                "These files are outside this sparse checkout, and may hold links that the migration would "
                "break. Run `git sparse-checkout add` on their folders, and run again:" + listed(linking, 50)
            )

    def _mentioning(self, moves: tuple[Move, ...]) -> list[str]:
        names = {posixpath.basename(move.old).removesuffix(".md") for move in moves} if self._absent else ()
        spellings = {each for name in names for each in (name, composed(name), quote(os.fsencode(name)))}
        found = self._git.grep("-liIF", sorted(spellings), "--cached")
        linking = (path for path in found if path.lower().endswith((".md", ".canvas")))
        return [path for path in linking if path in self._absent]
