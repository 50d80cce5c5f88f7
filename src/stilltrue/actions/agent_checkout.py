"""The checkout that an agent works in, and whether it is one of the vault's repos."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.clones import take_anchored_name
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key
from stilltrue.git.location import checkout_around
from stilltrue.paths import real_path
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.vault.projects import Projects, project_key
from stilltrue.vault.vault import Vault
from stilltrue.workspace import Workspace


def is_listed(repos: Repos, folder: Path) -> bool:
    """True inside one of the vault's repos or a linked worktree of one. Ask before `Repos.around` adds it."""
    found = checkout_around(real_path(folder))
    return found is not None and any(found.shared.samefile(repo.location.shared) for repo in repos.all)


class AgentCheckout(NamedTuple):
    repo: Repo
    notes: list[Note]  # the live ones about it
    is_ours: bool | None  # False for a stranger of the same name, and None where nothing tells


def agent_checkout(workspace: Workspace, folder: Path) -> AgentCheckout | None:
    """None outside any checkout."""
    vault, listed = workspace.vault, is_listed(workspace.repos, folder)
    repo = workspace.repos.around(folder)
    if repo is None:
        return None
    anchored = {repo_key(anchor.repo) for note in vault.managed_notes() for anchor in read_anchors(note)}
    renamed = take_anchored_name(repo, vault.config, lambda name: repo_key(name) in anchored)
    notes = _notes_about(vault, repo)
    return AgentCheckout(repo, notes, (listed and not renamed) or has_pinned_history(repo, notes))


def _notes_about(vault: Vault, repo: Repo) -> list[Note]:
    """The live notes that are anchored in the repo, or belong to one of its projects."""
    projects = Projects(vault.managed_notes())
    ours = {project_key(name) for name in (repo.name, *repo.config.projects)}

    def is_about(note: Note) -> bool:
        named = (note.word("repo"), *(anchor.repo for anchor in read_anchors(note)))
        return repo_key(repo.name) in map(repo_key, named) or project_key(projects.of(note) or "") in ours

    return [note for note in vault.managed_notes() if note.status not in RETIRED_STATUSES and is_about(note)]


def has_pinned_history(repo: Repo, notes: Iterable[Note]) -> bool | None:
    """Tells a second clone from a stranger of the same name. None when no note is pinned to that name."""
    anchors = (anchor for note in notes for anchor in read_anchors(note))
    commits = {
        anchor.pin.at for anchor in anchors if anchor.pin and repo_key(anchor.repo) == repo_key(repo.name)
    }
    return any(map(repo.at, commits)) if commits else None
