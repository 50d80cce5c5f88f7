"""The repos that one note is about, without reading the other notes or any history."""

from typing import NamedTuple

from stilltrue.codebase.repos.repo import Repo
from stilltrue.git.location import checkout_around
from stilltrue.prose.binding.places import RepoFinder
from stilltrue.vault.note import Note
from stilltrue.vault.projects import Projects
from stilltrue.workspace import Workspace


class _Known(NamedTuple):
    repo: Repo
    holds_vault: bool

    def paths_named(self, file: str) -> list[str]:
        return []


def home_repos(workspace: Workspace, note: Note, usual: Repo | None = None) -> list[Repo]:
    """A note that names no repo and no project is about `usual`, or else about the vault's only repo."""
    around, checkout = checkout_around(workspace.root), workspace.vault.checkout
    known = [_Known(repo, repo.location == around) for repo in workspace.repos.all]
    home = RepoFinder(known, Projects([note]), [note], checkout.prefix if checkout else "").home(note)  # type: ignore[type-var]
    if home.logs or home.absent:
        return [each.repo for each in home.logs]
    code = [each for each in known if not each.holds_vault] or known
    if len({each.repo.name for each in code}) == 1 and not home.project:
        return [code[0].repo]
    return [usual] if usual and not home.project else []
