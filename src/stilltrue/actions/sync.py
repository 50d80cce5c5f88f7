"""Reconcile for a server: fetch, run in a private clone of the vault's remote, and push without force."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from stilltrue.actions.reconcile import Reconciled, reconcile_vault
from stilltrue.actions.writes import Mode
from stilltrue.cache import cache_folder, digest
from stilltrue.changes.outcome import Outcome
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import expanded
from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from stilltrue.git.process import Git, GitError
from stilltrue.progress import Progress, no_progress
from stilltrue.safe_files import PRIVATE, make_private_folder
from stilltrue.vault.anchors import read_anchors
from stilltrue.workspace import Workspace

_ATTEMPTS = 6
_NETWORK_SECONDS = 600
# What the user's checkout knows about who they are, and how to reach the remote and read its files.
_BORROWED_SETTINGS = r"^(user\.|credential\.|http\.|url\.|gpg\.|filter\.|commit\.gpgsign|core\.sshcommand)"


class _Writing(Protocol):
    @property
    def outcome(self) -> Outcome: ...


_Result = TypeVar("_Result", bound=_Writing)


class _Remote(NamedTuple):
    fetch_url: str
    push_url: str
    branch: str  # in full, as refs/heads/main
    settings: list[tuple[str, str]]
    object_format: str


def sync_vault(workspace: Workspace, mode: Mode, progress: Progress = no_progress) -> Reconciled:
    return run_synced(
        workspace, lambda clone: reconcile_vault(clone, mode, backend="builtin", progress=progress)
    )


def run_synced(workspace: Workspace, job: Callable[[Workspace], _Result]) -> _Result:
    """Do a job in the private clone and push its commit. If the remote has moved on, do it again.

    The user's checkout is only asked where its remote is.
    """
    checkout = workspace.standpoint.checkout
    if checkout is None:
        raise StilltrueError(
            f"--sync needs a git clone with a remote, and {workspace.root} is none. Clone it."
        )
    remote = _remote_of(checkout)
    # Under the checkout's own name, which anchors use when the vault lies inside its code repo.
    folder = cache_folder() / "clones" / digest(str(checkout.top), digits=16) / checkout.top.name
    with _alone(folder.parent):
        clone = Git(folder)
        head = _refresh(clone, remote)
        for attempt in range(_ATTEMPTS):
            run = _run_in(folder / checkout.prefix, workspace, job)
            if not run.outcome.commit:
                return run
            try:
                _network(clone, "push", "--quiet", "--", remote.push_url, f"HEAD:{remote.branch}")
                return run
            except GitError as error:
                time.sleep(attempt)
                previous, head = head, _refresh(clone, remote)
                if head == previous:
                    raise StilltrueError(
                        f"{error}\nCheck that this machine may push to the vault."
                    ) from error
    raise StilltrueError(f"The vault's remote moved on during each of {_ATTEMPTS} runs. Run again later.")


def _run_in(root: Path, original: Workspace, job: Callable[[Workspace], _Result]) -> _Result:
    if not root.is_dir():
        raise StilltrueError(
            f"The remote does not have the folder {original.root.name} yet. Commit and push it."
        )
    # After the vault, so that no stamp in it is newer than the code.
    with closing(Workspace(root.resolve(), original.repo_folders, original.cache)) as before:
        names = {anchor.repo for note in before.vault.managed_notes() for anchor in read_anchors(note)}
        repos = {repo for name in names if (repo := before.repos.get(name))}
        if before.vault.config.prose:  # a sentence may be about any of them
            repos.update(before.repos.all)
        with ThreadPoolExecutor(4) as pool:
            warnings = list(filter(None, pool.map(_fetch, sorted(repos, key=lambda repo: repo.name))))
    with closing(Workspace(root.resolve(), original.repo_folders, original.cache)) as workspace:
        run = job(workspace)
    run.outcome.warnings += warnings
    return run


def _fetch(repo: Repo) -> str | None:
    """Moves only what tracks the remote. Returns a warning if it fails."""
    followed = (repo.git.ask("config", "--get-regexp", r"^branch\..*\.remote$") or "").split()
    for name in [name for name in repo.remotes if name in ("origin", *followed)] or repo.remotes:
        # A plain bare clone has no refspec, and its own branches are not ours to move.
        tracked = repo.git.ask("config", "--get", f"remote.{name}.fetch")
        refspec = [] if tracked else [f"+refs/heads/*:refs/remotes/{name}/*"]
        try:
            _network(repo.git, "fetch", "--quiet", "--", name, *refspec)
        except GitError as error:
            return f"{repo.name} is judged as it was last fetched: {error}"
    return _follow_default_branch(repo)


def _follow_default_branch(repo: Repo) -> str | None:
    """A fetch keeps a branch that the remote has renamed, which would then be judged for ever."""
    branch = None if repo.config.rev or "origin" not in repo.remotes else repo.default_branch()
    tracking = f"refs/remotes/origin/{branch}"
    if not branch or not (repo.is_bare or repo.git.ask("rev-parse", "--verify", "--quiet", tracking)):
        return None
    try:
        if not _network(repo.git, "ls-remote", "origin", f"refs/heads/{branch}"):
            _network(repo.git, "remote", "set-head", "origin", "--auto")
    except GitError:
        return (
            f"{repo.name} is judged on `{branch}`, which was not found at its remote. "
            "Clone it again, or name the branch with `rev` in .stilltrue.toml."
        )
    return None


def _remote_of(checkout: Checkout) -> _Remote:
    git = checkout.git
    rebasing = (checkout.git_dir / state / "head-name" for state in ("rebase-merge", "rebase-apply"))
    branch = checkout.branch()
    branch = branch or next((file.read_text().strip() for file in rebasing if file.exists()), "")
    section = "branch." + branch.removeprefix("refs/heads/")
    name = git.ask("config", "--get", f"{section}.remote") or "origin"
    urls = [git.ask("remote", "get-url", *option, "--", name) for option in ([], ["--push"])]
    if not branch or not urls[0] or not urls[1]:
        raise StilltrueError(
            f"--sync cannot tell where {checkout.top} is pushed. "
            "Check a branch out there, and run `git push --set-upstream origin HEAD`."
        )
    fetch_url, push_url = (
        url if ":" in url else str(checkout.top / expanded(url)) for url in (urls[0], urls[1])
    )
    rows = (git.ask("config", "--local", "--includes", "-z", "--get-regexp", _BORROWED_SETTINGS) or "").split(
        "\0"
    )
    settings = [
        (row.partition("\n")[0], row.partition("\n")[2] if "\n" in row else "true") for row in rows if row
    ]
    branch = git.ask("config", "--get", f"{section}.merge") or branch
    return _Remote(fetch_url, push_url, branch, settings, git.object_format)


def _refresh(clone: Git, remote: _Remote) -> str:
    """Make the private clone equal to the remote's branch. It is a cache: if it is damaged, start again."""
    try:
        return _check_out(clone, remote)
    except GitError:
        # Make sure that the fault is not the network's, before throwing a large clone away.
        try:
            _network(
                Git(clone.folder.parent),
                *_setting_flags(remote),
                "ls-remote",
                "--exit-code",
                "--",
                remote.fetch_url,
                remote.branch,
            )
        except GitError as error:
            raise StilltrueError(
                f"The vault's remote cannot be reached, or lacks {remote.branch}: {error.stderr}\n"
                "Check that `git fetch` works in the vault without a prompt."
            ) from error
        shutil.rmtree(clone.folder, ignore_errors=True)
        return _check_out(clone, remote)


def _setting_flags(remote: _Remote) -> list[str]:
    return [word for key, value in remote.settings for word in ("-c", f"{key}={value}")]


def _check_out(clone: Git, remote: _Remote) -> str:
    clone.folder.mkdir(parents=True, exist_ok=True)
    # Naming the directory keeps git from taking a repository further up for a damaged clone.
    own = ("--git-dir", str(clone.folder / ".git"), "--work-tree", str(clone.folder))
    (clone.folder / ".git" / "config").unlink(missing_ok=True)
    # With its settings gone, git would take the formats that are this machine's defaults for new repos.
    clone.run(
        "init", "--quiet", env={"GIT_DEFAULT_HASH": remote.object_format, "GIT_DEFAULT_REF_FORMAT": "files"}
    )
    for key, value in remote.settings:
        clone.run(*own, "config", "--add", key, value)
    _network(clone, *own, "fetch", "--quiet", "--no-tags", "--", remote.fetch_url, remote.branch)
    clone.run(
        *own, "checkout", "--quiet", "--force", "-B", remote.branch.removeprefix("refs/heads/"), "FETCH_HEAD"
    )
    clone.run(*own, "clean", "--quiet", "-ffdx")
    return clone.text(*own, "rev-parse", "HEAD")


def _network(git: Git, *args: str) -> bytes:
    return git.run(*args, timeout=_NETWORK_SECONDS)


@contextmanager
def _alone(folder: Path) -> Iterator[None]:
    """One run at a time in this folder, and whatever it or git creates meanwhile is the user's alone."""
    from filelock import FileLock, Timeout

    make_private_folder(folder)
    umask = os.umask(0o077)
    try:
        with FileLock(folder / ".lock", timeout=60, mode=PRIVATE):
            yield
    except Timeout as error:
        raise StilltrueError(
            "Another run with `--sync` is under way for this vault. Run again later."
        ) from error
    finally:
        os.umask(umask)
