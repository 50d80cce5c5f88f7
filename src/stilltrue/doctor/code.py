"""Checks of what reads the code: git, the repos and the grammars."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from math import inf

from stilltrue.codebase.history.branch import BranchHistory
from stilltrue.codebase.languages import GRAMMARS
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.symbols.parsing import parse
from stilltrue.config import CONFIG_FILE, machine_config_path, repo_key
from stilltrue.doctor.diagnosis import Diagnosis, error, explained, ok, warning
from stilltrue.errors import TextError
from stilltrue.git.process import Git, GitError
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.note import RETIRED_STATUSES
from stilltrue.wording import counted, some
from stilltrue.workspace import Workspace

_OLDEST_GIT = (2, 30)  # for `rev-parse --end-of-options`
_FETCH_DAYS = 14


def check_git(workspace: Workspace) -> Iterator[Diagnosis]:
    version = Git(workspace.root).text("--version")
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_GIT:
        yield error(f"{version} is too old.", "Install git {}.{} or later.".format(*_OLDEST_GIT))
    else:
        yield ok(f"{version}.")


def check_repos(workspace: Workspace) -> Iterator[Diagnosis]:
    for folder in workspace.repo_folders:
        if not folder.is_dir():
            yield warning(f"{folder} is not a folder.", f"Correct `repos` in {machine_config_path()}.")
    live = (note for note in workspace.vault.managed_notes() if note.status not in RETIRED_STATUSES)
    anchors = Counter(anchor.repo for note in live for anchor in read_anchors(note) if not anchor.fault)
    used = [repo for repo in dict.fromkeys(map(workspace.repos.get, anchors)) if repo]
    if absent := sorted(name for name in anchors if not workspace.repos.get(name)):
        unchecked = counted(sum(anchors[name] for name in absent), "anchor")
        yield (warning if used else error)(
            f"Not on this machine, which leaves {unchecked} unchecked: {some(absent)}.",
            "Clone what is missing, or name its folder with `stilltrue init --repos DIR`.",
        )
    # A sentence may be about any of them.
    read = _code_repos(workspace) if workspace.vault.config.prose or not anchors else []
    watched = [*dict.fromkeys([*used, *read])] if workspace.vault.config.prose else used
    faults = [fault for repo in watched for fault in _repo_faults(workspace, repo, repo in used)]
    faults += _check_fetches(watched)
    yield from faults
    if watched and not faults:
        repos = used or watched
        judged = some([f"{repo.name} at {repo.revision.name}" for repo in repos])
        lead = "Anchors lead into" if used else "Prose is held to"
        yield ok(f"{lead} {counted(len(repos), 'repo')}: {judged}.")
    elif not anchors and not watched:
        yield _why_unwatched(workspace, read)


def _code_repos(workspace: Workspace) -> list[Repo]:
    """The repo around the vault may hold nothing but notes."""
    repos = []
    for repo in workspace.repos.all:
        with suppress(TextError, GitError):
            if BranchHistory(repo, holds_vault=workspace.root.is_relative_to(repo.root)).has_code:
                repos.append(repo)
    return repos


def _why_unwatched(workspace: Workspace, repos: list[Repo]) -> Diagnosis:
    if repos:
        return warning(
            f"`prose` is off and no note has an anchor into the {counted(len(repos), 'repo')}, "
            "so nothing is watched.",
            f"Take `prose = false` out of {CONFIG_FILE}, or add anchors with `stilltrue anchor` "
            "or `stilltrue migrate refs`.",
        )
    if workspace.repo_folders:
        return warning(
            f"There is no git repo in {some(list(map(str, workspace.repo_folders)))}.",
            "Give --repos a repo, or the folder that directly holds them.",
        )
    return warning("No code repos are set.", "Run `stilltrue init --repos DIR`.")


def _check_fetches(repos: list[Repo]) -> Iterator[Diagnosis]:
    behind = []
    for repo in repos:
        with suppress(TextError):
            if repo.revision.upstream and time.time() - (repo.fetched_at or inf) > _FETCH_DAYS * 86400:
                behind.append(repo)
    if behind:
        has, where = ("has", behind[0].root) if len(behind) == 1 else ("have", "each")
        yield warning(
            f"{some([repo.name for repo in behind])} {has} not fetched for over {_FETCH_DAYS} days, "
            "so newer changes go unseen.",
            f"Run `git fetch` in {where}.",
        )


def _repo_faults(workspace: Workspace, repo: Repo, is_anchored: bool) -> Iterator[Diagnosis]:
    try:
        _ = repo.revision
    except TextError as fault:
        yield explained("error" if is_anchored else "warning", str(fault))
        return
    if repo.is_shallow:
        yield warning(
            f"{repo.name} is a shallow clone, so what needs older code stays unchecked.",
            f"Run `git fetch --unshallow` in {repo.root}.",
        )
    twins = {
        other.root.resolve() for other in workspace.repos.all if repo_key(other.name) == repo_key(repo.name)
    }
    if len(twins) > 1:
        yield warning(
            f"{len(twins)} repos are named {repo.name}, and only {repo.root} is read.",
            "If that is the wrong one, list the right one first in --repos.",
        )


def check_grammars(_: Workspace) -> Iterator[Diagnosis]:
    broken = {}
    for suffixes, grammar in GRAMMARS.items():
        try:
            parse(f"empty.{suffixes.split()[0]}", b"")
        except (ImportError, ValueError, AttributeError) as fault:
            broken[grammar.wheel.replace("_", "-")] = fault
    for wheel, cause in broken.items():
        yield error(f"{wheel} does not load: {cause}.", "Install stilltrue again, in a fresh environment.")
    if not broken:
        names = dict.fromkeys(grammar.wheel.removeprefix("tree_sitter_") for grammar in GRAMMARS.values())
        yield ok(f"Symbols can be read in {', '.join(names)}.")
