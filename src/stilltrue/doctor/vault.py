"""Checks of the vault: its settings, its git repository and its review queue."""

import time
from collections.abc import Iterator

from stilltrue.config import read_machine_config
from stilltrue.doctor.diagnosis import Diagnosis, error, explained, ok, warning
from stilltrue.errors import TextError
from stilltrue.git.checkout import Checkout
from stilltrue.index.parts import TEXT
from stilltrue.index.store import OTHER_SQLITE, check_sqlite
from stilltrue.lint.rules import unknown_rule_warnings
from stilltrue.obsidian.bases import QUEUE_VIEW, find_queue_base, read_base, views_of
from stilltrue.wording import counted, some
from stilltrue.workspace import Workspace

_ABANDONED_LOCK_SECONDS = 600
_START_AFRESH = "delete it and run `stilltrue init` for a new one"


def check_vault(workspace: Workspace) -> Iterator[Diagnosis]:
    vault = workspace.vault
    notes = vault.managed_notes()
    anchored = sum(bool(note.get("code_refs")) for note in notes)
    yield ok(f"{vault.root} has {counted(len(notes), 'note')}, {anchored:,} with anchors.")
    if unread := [note.path for note in notes if note.problem]:
        yield warning(
            f"Not readable, and so not checked: {some(unread)}.", "Run `stilltrue lint` to see why."
        )
    for problem in vault.problems:
        yield explained("warning", str(problem))
    for text in (*vault.config.warnings, *read_machine_config().warnings):
        yield warning(text, "Correct its spelling, or update stilltrue.")
    for text in unknown_rule_warnings(vault):
        yield explained("warning", text)


def check_search(_: Workspace) -> Iterator[Diagnosis]:
    if not check_sqlite(TEXT):
        yield warning(
            "This Python's SQLite lacks `serialize`, so the index is built anew for each question.",
            OTHER_SQLITE,
        )


def check_commits(workspace: Workspace) -> Iterator[Diagnosis]:
    checkout = workspace.standpoint.checkout
    if checkout is None:
        yield warning(
            "The vault is not in a git repository, so nothing is committed and nothing can be undone.",
            f"Run `git init` in {workspace.root}.",
        )
        return
    yield from list(_commit_faults(checkout)) or [ok(f"Changes are committed in {checkout.top}.")]


def _commit_faults(checkout: Checkout) -> Iterator[Diagnosis]:
    if operation := checkout.operation():
        yield error(f"A git {operation} is under way in {checkout.top}.", "Finish it, or abort it.")
    lock = checkout.git_dir / "index.lock"
    if lock.exists() and time.time() - lock.stat().st_mtime > _ABANDONED_LOCK_SECONDS:
        yield error(f"{lock} is old, and blocks every commit.", "If no git is running, delete it.")
    checkout.git.text("rev-parse", "--git-dir")  # raises where git refuses the repository
    if not operation and not checkout.branch():
        yield warning(
            "The vault's HEAD is detached, so what stilltrue writes is not committed.",
            "Run `git switch BRANCH`.",
        )
    if not checkout.git.ask("var", "GIT_AUTHOR_IDENT"):
        yield warning(
            "git has no identity here, so commits are signed `stilltrue`.",
            "Set yours with `git config --global user.name NAME` and `user.email ADDRESS`.",
        )


def check_queue(workspace: Workspace) -> Iterator[Diagnosis]:
    path = find_queue_base(workspace.vault)
    if path is None:
        yield warning("The vault has no base for the review queue.", "Run `stilltrue init`.")
        return
    try:
        base = read_base(workspace.vault, path)
    except TextError as fault:
        yield error(f"{fault.at(path)}.", f"Repair it, or {_START_AFRESH}.")
        return
    view = views_of(base).get(QUEUE_VIEW)
    if view is None:
        yield warning(
            f"{path} has no view named {QUEUE_VIEW}.", f"Name the queue's view so, or {_START_AFRESH}."
        )
    elif (
        "status" not in (filters := f"{base.get('filters')} {view.get('filters')}") or "stale" not in filters
    ):
        yield warning(
            f"The view {QUEUE_VIEW} of {path} does not ask for stale notes.",
            f'Add the filter `status == "stale"`, or {_START_AFRESH}.',
        )
    elif "still_true" not in str(view.get("order")):
        yield warning(
            f"The view {QUEUE_VIEW} of {path} has no checkbox to tick.", "Add the column `still_true`."
        )
    else:
        yield ok(f"{path} is the review queue.")
