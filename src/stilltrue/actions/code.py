"""Open one repo for questions about its code. No vault is needed."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from stilltrue.cache import Cache
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.config import VaultConfig, expanded, find_vault, read_machine_config, read_vault_config
from stilltrue.errors import StilltrueError


@contextmanager
def open_repo(which: str | None, folders: Sequence[Path] = (), vault: Path | None = None) -> Iterator[Repo]:
    """`which` is a repo's name or folder. Without it, the one around the current folder or the only one."""
    config = read_vault_config(find_vault(vault)) if vault else VaultConfig()
    named = [expanded(which)] if which and expanded(which).is_dir() else []
    listed = [expanded(folder).resolve() for folder in folders or read_machine_config().repos]
    with ExitStack() as stack:
        cache = stack.enter_context(closing(Cache()))
        repos = stack.enter_context(closing(Repos(listed, config, cache, around=Path.cwd())))
        if which:
            repo = ("/" not in which and repos.get(which)) or (repos.around(named[0]) if named else None)
        else:
            repo = repos.around(Path.cwd()) or (repos.all[0] if len(repos.all) == 1 else None)
        if repo is None:
            cause = (
                f"No repo is called `{which}`, or is in such a folder"
                if which
                else "This folder is in no repo"
            )
            raise StilltrueError(f"{cause}. Run this inside a git repo, or give --repo its folder or name.")
        yield repo


def snapshot_of(repo: Repo, rev: str | None = None) -> Snapshot:
    """The working tree, unless a revision is asked for or there is none."""
    if rev is None:
        return repo.worktree or repo.judged
    commit = repo.git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{rev}^{{commit}}")
    if not commit or (snapshot := repo.at(commit)) is None:
        raise StilltrueError(
            f"{repo.name} has no revision `{rev}`. Fetch it, or give --rev a commit, branch or tag."
        )
    return snapshot
