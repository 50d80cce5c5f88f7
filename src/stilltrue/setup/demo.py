"""Build the sample vault and its code repos, with real git history."""

import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from stilltrue.actions.authoring import init_vault
from stilltrue.config import expanded
from stilltrue.errors import StilltrueError
from stilltrue.git.process import Git
from stilltrue.shipped import shipped_folder
from stilltrue.workspace import open_workspace

# In the fixture, `.code/REPO/DAY SUBJECT/` holds the files that one commit writes.
_CODE = ".code"
_NOTES_DAY = "2025-04-01"
_NAME, _EMAIL = "stilltrue demo", "demo@localhost"
# The user's own signing, hooks and file filters are meant for other repositories.
_GIT_CONFIG = f"""\
[user]
\tname = {_NAME}
\temail = {_EMAIL}
[commit]
\tgpgSign = false
[core]
\tautocrlf = false
\thooksPath = .git/hooks
\texcludesFile = .git/info/exclude
\tattributesFile = .git/info/attributes
"""


class Sample(NamedTuple):
    folder: Path
    vault: Path
    repos: Path


def build_sample(folder: Path | None) -> Sample:
    """In `folder`, which must be new or empty, or else in a temporary one that is kept."""
    Git(Path(tempfile.gettempdir())).run("--version")  # without git, fail before anything is made
    folder = expanded(folder) if folder else Path(tempfile.mkdtemp(prefix="stilltrue-demo-"))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise StilltrueError(f"{folder} is not an empty folder. Give the demo a new one, or none.")
    folder = folder.resolve()
    sample, fixture = Sample(folder, folder / "vault", folder / "repos"), shipped_folder("vault-fixture")
    for history in _subfolders(fixture / _CODE):
        git = _new_repo(sample.repos / history.name)
        for step in _subfolders(history):
            _copy(step, git.folder)
            _commit(git, *step.name.split(" ", 1))
    git = _new_repo(sample.vault)
    _copy(fixture, sample.vault)
    with open_workspace(sample.vault, [sample.repos]) as workspace:
        init_vault(workspace, "no commit")
    _commit(git, _NOTES_DAY, "Verify the notes against the code")
    return sample


def _subfolders(folder: Path) -> list[Path]:
    return sorted(child for child in folder.iterdir() if child.is_dir())


def _copy(source: Path, target: Path) -> None:
    """Contents only. Installed files may be read-only, and equal times would hide a change from git."""
    for file in source.rglob("*"):
        relative = file.relative_to(source)
        if file.is_file() and relative.parts[0] != _CODE:
            (target / relative).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target / relative)


def _new_repo(folder: Path) -> Git:
    folder.mkdir(parents=True)
    git = Git(folder)
    git.run("init", "--quiet", "--template=", "--initial-branch=main")
    with (folder / ".git" / "config").open("a") as config:
        config.write(_GIT_CONFIG)
    return git


def _commit(git: Git, day: str, subject: str) -> None:
    fields = {"NAME": _NAME, "EMAIL": _EMAIL, "DATE": f"{day}T12:00:00+0000"}
    identity = {f"GIT_{role}_{key}": text for role in ("AUTHOR", "COMMITTER") for key, text in fields.items()}
    git.run("add", "--all")
    git.run("commit", "--quiet", "--message", subject, env=identity)
