"""The repo behind a submodule: a known one that has its commit, or else the submodule's own checkout."""

from collections.abc import Iterable
from contextlib import suppress

from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import RepoConfig
from stilltrue.errors import TextError
from stilltrue.git.location import repository_at


def checked_out(repo: Repo) -> dict[str, Repo]:
    """The submodules that are checked out in a repo, by their folders. Each has its folder's name."""
    if not (repo.root / ".gitmodules").is_file():
        return {}
    rows = repo.git.ask("config", "-z", "--file", ".gitmodules", "--get-regexp", r"\.path$") or ""
    found = {}
    for folder in (row.partition("\n")[2] for row in rows.split("\0") if row):
        root = (repo.root / folder).resolve()
        if repo.root.resolve() in root.parents and (location := repository_at(root)):
            found[folder] = Repo(root.name, location, RepoConfig(), repo.sources, repo.past)
    return found


def submodule_repo(repo: Repo, folder: str, commit: str, known: Iterable[Repo]) -> Repo:
    """The repo whose judged branch has the submodule's commit. Raises TextError if there is none here."""
    for each in filter(None, (*known, repo.derived(checked_out).get(folder))):
        with suppress(TextError):
            if each.at(commit) and commit in each.history:
                return each
    raise TextError(
        f"{folder} became a submodule of {repo.name}, and no repo here has its commit on the default branch. "
        "Run `git submodule update --init` there, or fetch that repo"
    )
