"""A vault together with the code repositories that its notes describe."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stilltrue.cache import Cache
from stilltrue.config import expanded, find_vault, named_vault, read_machine_config
from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from stilltrue.git.past import Past
from stilltrue.paths import real_path
from stilltrue.vault.standpoint import Standpoint
from stilltrue.vault.vault import Vault

if TYPE_CHECKING:
    from stilltrue.codebase.repos.catalog import Repos


class Workspace:
    """One reading of both. Nothing is read before it is asked for."""

    def __init__(self, root: Path, repo_folders: Sequence[Path], cache: Cache) -> None:
        self.root, self.repo_folders, self.cache = root, repo_folders, cache
        self.standpoint = Standpoint.present(root)
        self.is_stand_in = False  # a repo in place of a vault, in which nobody has asked us to write

    @cached_property
    def vault(self) -> Vault:
        vault = Vault(self.root, self.cache, standpoint=self.standpoint)
        if self.is_stand_in:
            vault.leave_out_ignored()
        return vault

    @cached_property
    def repos(self) -> "Repos":
        from stilltrue.codebase.repos.catalog import Repos

        return Repos(self.repo_folders, self.vault.config, self.cache, self.root, self.standpoint.past)

    def enter(self, folder: Path) -> None:
        """Take relative paths from this folder. The process's own stays as it is."""
        self.standpoint = self.standpoint._replace(here=real_path(folder))
        self.reread_vault()

    def turn_back(self, past: Past, commit: str) -> None:
        """Read the vault from `commit`, and each repo as it was at `past`."""
        present = self.standpoint.checkout
        assert present
        self.close()
        checkout, now = Checkout(self.root, present.location, commit), datetime.combine(past.day, time.max)
        self.standpoint = Standpoint(checkout, now, self.standpoint.here, past)
        self.__dict__.pop("repos", None)
        self.reread_vault()

    def as_of_json(self) -> dict[str, Any]:
        """What an answer about the past says of that."""
        checkout, _, _, past = self.standpoint
        return {"as_of": {"date": past.day.isoformat(), "commit": checkout.tip}} if past and checkout else {}

    def reread_vault(self) -> None:
        self.__dict__.pop("vault", None)

    def close(self) -> None:
        if "repos" in self.__dict__:
            self.repos.close()
        if self.standpoint.checkout:
            self.standpoint.checkout.git.close()
        self.cache.close()


def repo_as_vault() -> Path | None:
    """The root of the checkout around the current folder, if nothing names a vault."""
    checkout = None if named_vault() else Checkout.around(real_path(Path.cwd()))
    return checkout.top if checkout else None


@contextmanager
def open_workspace(
    vault: Path | None = None, repos: Sequence[Path] = (), kind: type[Workspace] = Workspace
) -> Iterator[Workspace]:
    """What is not given comes from the environment, the current folder and this machine's settings."""
    for folder in repos:
        if not expanded(folder).is_dir():
            raise StilltrueError(f"{folder} is not a folder. Give --repos a repo, or a folder of repos.")
    folders = [real_path(expanded(folder)) for folder in repos or read_machine_config().repos]
    workspace = kind(find_vault(vault), folders, Cache())
    try:
        yield workspace
    finally:
        workspace.close()
