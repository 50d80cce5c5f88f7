"""How a tool call reaches the vault: afresh, one at a time, and no further than the vault's own repos."""

import gc
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from mcp.server.mcpserver.exceptions import ToolError

from stilltrue.actions.agent_checkout import is_listed
from stilltrue.actions.as_of import go_back
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import read_vault_config
from stilltrue.errors import StilltrueError
from stilltrue.git.location import checkout_around
from stilltrue.index.notes import open_index
from stilltrue.notegraph.naming import repo_here
from stilltrue.paths import real_path
from stilltrue.vault.note import TYPES, known_types
from stilltrue.workspace import Workspace, open_workspace

_MOST_ERROR_CHARACTERS = 4000


class _OwnRepos(Repos):
    """At the command line any checkout that a path leads into is opened. Here, only the vault's."""

    def around(self, path: Path) -> Repo | None:
        found = checkout_around(real_path(path))
        if not found or not is_listed(self, path):
            return None
        root = found.root
        return next((repo for repo in self.all if repo.root.resolve() == root), None) or super().around(path)


class _OwnWorkspace(Workspace):
    @cached_property
    def repos(self) -> Repos:
        return _OwnRepos(self.repo_folders, self.vault.config, self.cache, self.root, self.standpoint.past)


class Access:
    def __init__(self, vault: Path, repos: Sequence[Path], folder: Path) -> None:
        """`folder` is where the agent started."""
        self._vault, self._repos, self._folder = vault, repos, folder
        # The SDK runs calls in threads, but the pool of git processes is shared.
        self._lock = threading.Lock()

    @contextmanager
    def workspace(self, cwd: str | None = None, as_of: str | None = None) -> Iterator[Workspace]:
        """The checkout around `cwd` stands for its repo. Every failure becomes a tool error."""
        with self._lock:
            gc.collect()  # what earlier calls have read is held in cycles, which `main` seldom has collected
            try:
                with open_workspace(self._vault, self._repos, _OwnWorkspace) as workspace:
                    self._enter(workspace, cwd)
                    if as_of:
                        go_back(workspace, as_of)
                    yield workspace
            except (StilltrueError, OSError) as error:
                raise ToolError(plain(str(error)[:_MOST_ERROR_CHARACTERS])) from error
            except Exception as error:
                traceback.print_exc()
                raise ToolError(f"stilltrue has a bug: {error!r:.500}. Please report it.") from error

    def note_types(self) -> tuple[str, ...]:
        try:
            return known_types(read_vault_config(self._vault))
        except StilltrueError:  # every call will say what is wrong with the settings
            return TYPES

    def _enter(self, workspace: Workspace, cwd: str | None) -> None:
        folder = self._folder / (cwd or ".")
        repo = repo_here(open_index(workspace.vault), workspace.repos, folder) if folder.is_dir() else None
        if cwd and not repo:
            raise StilltrueError(f"`{cwd}` is not a folder in one of the vault's repos. Leave `cwd` out.")
        workspace.enter(folder if repo else workspace.root)


def plain(text: str) -> str:
    """A file's name need not be UTF-8, and the protocol must be."""
    return text.encode(errors="replace").decode()
