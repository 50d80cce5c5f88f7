"""Checks of what reads the code: git, the repos and the grammars."""

import re
import time
from collections import Counter
from collections.abc import Iterator

from stilltrue.codebase.languages import GRAMMARS
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.symbols.parsing import parse
from stilltrue.config import machine_config_path, repo_key
from stilltrue.doctor.diagnosis import Diagnosis, error, explained, ok, warning
from stilltrue.errors import TextError
from stilltrue.git.process import Git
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
    faults = [fault for repo in used for fault in _repo_faults(workspace, repo)]
    yield from faults
    if used and not faults:
        judged = some([f"{repo.name} at {repo.revision.name}" for repo in used])
        yield ok(f"Anchors lead into {counted(len(used), 'repo')}: {judged}.")
    elif not anchors and workspace.repo_folders:
        yield from _check_unanchored(workspace)
    elif not anchors:
        yield warning("No code repos are set.", "Run `stilltrue init --repos DIR`.")


def _check_unanchored(workspace: Workspace) -> Iterator[Diagnosis]:
    if found := [repo for repo in workspace.repos.all if repo.root != workspace.root]:
        yield warning(
            f"No note has an anchor into the {counted(len(found), 'repo')} yet, so nothing is watched.",
            "Add one with `stilltrue anchor`, or many with `stilltrue migrate refs`.",
        )
    else:
        yield warning(
            f"There is no git repo in {some(list(map(str, workspace.repo_folders)))}.",
            "Give --repos a repo, or the folder that directly holds them.",
        )


def _repo_faults(workspace: Workspace, repo: Repo) -> Iterator[Diagnosis]:
    try:
        revision = repo.revision
    except TextError as fault:
        yield explained("error", str(fault))
        return
    if repo.is_shallow:
        yield warning(
            f"{repo.name} is a shallow clone, so anchors that need older code stay unchecked.",
            f"Run `git fetch --unshallow` in {repo.root}.",
        )
    if revision.upstream and repo.fetched_at and time.time() - repo.fetched_at > _FETCH_DAYS * 86400:
        yield warning(
            f"{repo.name} has not fetched for over {_FETCH_DAYS} days, so newer changes go unseen.",
            f"Run `git fetch` in {repo.root}.",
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
