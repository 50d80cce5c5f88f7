"""The code repositories on this machine, by name."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from stilltrue.cache import Cache
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.submodules import checked_out
from stilltrue.codebase.symbols.sources import Sources
from stilltrue.config import VaultConfig, repo_key
from stilltrue.forking import forked_if_long, forked_map
from stilltrue.git.location import Location, checkout_around, repository_at
from stilltrue.git.past import Past
from stilltrue.git.process import close_readers
from stilltrue.paths import real_path
from stilltrue.progress import Progress

T = TypeVar("T")


class Repos:
    """Finding them starts no git process."""

    def __init__(
        self,
        folders: Sequence[Path],
        config: VaultConfig,
        cache: Cache,
        around: Path,
        past: Past | None = None,
    ) -> None:
        self._folders, self._config, self._vault_root, self._past = folders, config, around, past
        self.sources = Sources(cache)
        self._by_name: dict[str, Repo | None] = {}
        self.unlisted: set[Repo] = set()  # those that are known only because a path led into them

    @cached_property
    def all(self) -> list[Repo]:
        """Those named directly, then those in the folders, then the one around the vault."""
        direct = [found for folder in self._folders if (found := repository_at(folder))]
        folders = (folder for folder in self._folders if folder.is_dir() and not repository_at(folder))
        inside = [_readable(child) for folder in folders for child in sorted(folder.iterdir())]
        names = {location: _name_of(location.root) for location in filter(None, [*direct, *inside])}
        if own := checkout_around(self._vault_root):
            names.setdefault(own, _name_of(own.main))
        return [self._open(location, name) for location, name in names.items()]

    def _open(self, location: Location, name: str) -> Repo:
        return Repo(name, location, self._config.repo(name), self.sources, self._past)

    def get(self, name: str) -> Repo | None:
        if name not in self._by_name:
            matches = [repo for repo in self.all if repo_key(repo.name) == repo_key(name)]
            # An anchor may name a linked worktree by its own folder.
            matches = matches or [repo for repo in self.all if repo_key(repo.root.name) == repo_key(name)]
            # An anchor that followed its code into a submodule names that checkout.
            inner = (each for repo in self.all for each in repo.derived(checked_out).values())
            matches = matches or [each for each in inner if repo_key(each.name) == repo_key(name)]
            self._by_name[name] = min(matches, key=lambda repo: repo.name != name, default=None)
        return self._by_name[name]

    def around(self, path: Path) -> Repo | None:
        """The checkout that holds `path`, listed or not. A linked worktree takes its main checkout's name."""
        location = checkout_around(real_path(path))
        if location is None:
            return None
        main = real_path(location.main)
        known = next((repo for repo in self.all if repo.root.resolve() == main), None)
        if known and main == location.root:
            return known
        name = known.name if known else _name_of(main)
        for repo in self.all:
            if (repo.location, repo.name) == (location, name):
                return repo
        repo = self._open(location, name)
        self.all.append(repo)
        if known is None or known in self.unlisted:
            self.unlisted.add(repo)
        self._by_name.clear()
        return repo

    def holds_vault(self, repo: Repo) -> bool:
        """Whether the vault lies in this repo."""
        around = self.around(self._vault_root)
        return around is not None and around.name == repo.name

    def prefer(self, repo: Repo) -> None:
        """Let this checkout stand for its name, so that its working tree is the one that is read."""
        self.all[:] = [repo, *(other for other in self.all if repo_key(other.name) != repo_key(repo.name))]
        self._by_name.clear()

    def spread(
        self,
        work: Callable[[T], Any],
        items: Sequence[T],
        least_share: int | None,
        progress: Progress,
        title: str,
    ) -> list[Any]:
        """As `forked_map`, for work that asks git and the cache. Each process opens its own.

        With no `least_share`, as `forked_if_long`.
        """

        def close() -> None:
            close_readers()
            self.sources.cache.close()

        if least_share is None:
            results = forked_if_long(work, items, lambda steps: progress(steps, title), close)
        else:
            results = forked_map(work, items, least_share, lambda steps: progress(steps, title), close)
        self.sources.cache.save()
        return results

    def close(self) -> None:
        """End the git processes and free the parsed files. They come back if a repo is used again."""
        self.sources.forget()
        for repo in self.__dict__.get("all", ()):
            repo.close()


def _name_of(root: Path) -> str:
    return (root.parent if root.name == ".git" else root).name.removesuffix(".git")


def _readable(folder: Path) -> Location | None:
    try:
        return repository_at(folder)
    except OSError:
        return None
