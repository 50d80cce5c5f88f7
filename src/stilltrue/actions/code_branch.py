"""Tell when the vault's branch is a person's work on code, which an unattended run must leave alone."""

from contextlib import closing
from pathlib import Path

from stilltrue.actions.agent_checkout import agent_checkout
from stilltrue.workspace import Workspace


def is_in_code_repo(workspace: Workspace) -> bool:
    """Say whether the vault's repository also holds code: beside the vault's folder, or within it."""
    checkout = workspace.standpoint.checkout
    if checkout is None:
        return False
    beside = (
        checkout.git.fields("ls-files", "-z", "--", ":/", ":!.", literal=False) if checkout.prefix else []
    )
    if any(not path.endswith(".md") and not Path(path).name.startswith(".") for path in beside):
        return True
    own = agent_checkout(workspace, workspace.root)
    others = [
        repo for repo in workspace.repos.all if not repo.location.shared.samefile(checkout.location.shared)
    ]
    return bool(own and own.notes) or not others


def feature_branch(workspace: Workspace) -> str | None:
    """Name what the vault's code repo has checked out, unless it is the default or the judged branch.

    A detached HEAD counts: it is a rebase, a bisect or a look at old code.
    """
    # Asking adds the vault's own repository to a workspace's repos, which must not change what is judged.
    with closing(Workspace(workspace.root, workspace.repo_folders, workspace.cache)) as apart:
        return _feature_branch(apart)


def _feature_branch(workspace: Workspace) -> str | None:
    checkout, repo = workspace.standpoint.checkout, workspace.repos.around(workspace.root)
    if checkout is None or repo is None or (default := repo.default_branch()) is None:
        return None
    branch = (checkout.branch() or "").removeprefix("refs/heads/")
    if branch and branch in (default, (repo.config.rev or "").removeprefix("origin/")):
        return None
    return (branch or "a detached HEAD") if is_in_code_repo(workspace) else None
