"""A clone in a folder of another name, as CI and parallel agents make them, is known by its remote."""

import re
from collections.abc import Callable
from contextlib import suppress

from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import VaultConfig
from stilltrue.git.process import common_dir, git_dir

_REMOTE_URL = re.compile(r"""^\s*\[remote "[^\n]*\n[^\[]*?^\s*url\s*=\s*"?([^"\n]+)""", re.MULTILINE)


def take_anchored_name(repo: Repo, config: VaultConfig, is_anchored: Callable[[str], bool]) -> bool:
    """Rename a repo that no anchor names after a remote that one does. True if it was renamed."""
    name = None if is_anchored(repo.name) else next(filter(is_anchored, _remote_names(repo)), None)
    if name:
        repo.name, repo.config = name, config.repo(name)
    return bool(name)


def _remote_names(repo: Repo) -> list[str]:
    """Read from the file, as the hook after an edit has no time to start git."""
    with suppress(OSError):
        settings = (common_dir(git_dir(repo.root) or repo.root) / "config").read_text("utf-8", "replace")
        urls = (url.strip().rstrip("/").removesuffix(".git") for url in _REMOTE_URL.findall(settings))
        return [re.split("[/:]", url.rstrip("/"))[-1] for url in urls]
    return []
