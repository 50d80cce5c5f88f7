"""A clone in a folder of another name, as CI and parallel agents make them, is known by its remote."""

import re
from collections.abc import Callable

from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import VaultConfig


def take_anchored_name(repo: Repo, config: VaultConfig, is_anchored: Callable[[str], bool]) -> bool:
    """Rename a repo that no anchor names after a remote that one does. True if it was renamed."""
    name = None if is_anchored(repo.name) else next(filter(is_anchored, _remote_names(repo)), None)
    if name:
        repo.name, repo.config = name, config.repo(name)
    return bool(name)


def _remote_names(repo: Repo) -> list[str]:
    urls = (url.strip().rstrip("/").removesuffix(".git") for url in repo.remotes.values())
    return [re.split("[/:]", url.rstrip("/"))[-1] for url in urls]
