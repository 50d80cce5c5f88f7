"""A note's timeline: each event with its commit, its author, and its cause or reason."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from stilltrue.git.log import Commit, read_commits
from stilltrue.note_history.editions import Edition, Editions
from stilltrue.note_history.log import NoteLog, NoteLogs
from stilltrue.timeline.causes import CausingCommit, causes_of_flag
from stilltrue.timeline.events import NoteEvent, events_between
from stilltrue.vault.vault import Vault
from stilltrue.workspace import Workspace

_ACCEPTING = "stilltrue: accept "  # how every release begins the subject of such a commit


class TimelineEntry(NamedTuple):
    event: str
    date: str
    commit: str | None  # the vault's; None for what is not committed yet
    author: str | None
    path: str  # the note's at that time
    detail: str | None
    causes: list[CausingCommit]  # of a flag
    reason: str | None  # of an acceptance


class Timeline(NamedTuple):
    path: str  # the last that it had
    events: list[TimelineEntry]  # oldest first
    warnings: list[str]

    def as_json(self) -> dict[str, Any]:
        events = [
            event._asdict() | {"causes": [each._asdict() for each in event.causes]} for event in self.events
        ]
        return {"path": self.path, "events": events, "warnings": self.warnings}


def timeline_of(workspace: Workspace, name: str) -> Timeline:
    """The timeline of a note, found by its name, by a former one, or though it is deleted."""
    vault, logs = workspace.vault, NoteLogs(workspace.vault)
    path = _path_of(vault, logs, name)
    log = _log_of(vault, logs, path)
    checkout, editions = log.checkout, Editions(vault, log).of(path)
    events, first = list(_events(workspace, checkout, editions)), editions[0].commit if editions else None
    if first and first.id.encode() in checkout.location.shallow():
        cut = "The vault is a shallow clone, so the note may be older. Run `git fetch --unshallow`."
        return Timeline(path, [events[0]._replace(event="present"), *events[1:]], [cut])
    return Timeline(path, events, [])


def _log_of(vault: Vault, logs: NoteLogs, path: str) -> NoteLog:
    log = logs.of(path)
    if not log or not log.head:
        raise StilltrueError(f"{vault.root} has no git history, so a note's past is unknown. Commit it.")
    return log


def _path_of(vault: Vault, logs: NoteLogs, name: str) -> str:
    """The note's path, or the last that it had."""
    try:
        return vault.find_note(name).path
    except StilltrueError:
        editions = Editions(vault, _log_of(vault, logs, name))
        former = {editions.last_path(path) for path in editions.former_paths(name)}
        if not former:
            raise
        return vault.only_note(name, sorted(former))


def _events(workspace: Workspace, checkout: Checkout, editions: list[Edition]) -> Iterator[TimelineEntry]:
    reasons, readable = _Reasons(checkout, editions), None
    for commit, before, after in editions:
        note = after or before
        assert note
        # One with conflict markers has no properties, and the next has not gained them all.
        before = readable._replace(path=before.path) if before and before.problem and readable else before
        found = (
            [NoteEvent("restored", note.path)] if readable and not before else events_between(before, after)
        )
        for kind, detail in found:
            yield TimelineEntry(
                event=kind,
                date=commit.authored_day if commit else workspace.vault.today.isoformat(),
                commit=commit.id if commit else None,
                author=_author_and_body(checkout, commit)[0] if commit else None,
                path=note.path,
                detail=detail or None,
                causes=causes_of_flag(before, note, workspace.repos) if kind == "flagged" else [],
                reason=reasons.take(commit, note.title) if kind == "accepted" else None,
            )
        readable = readable if note.problem else note


class _Reasons:
    """Finds the reason given for each acceptance.

    A note that held other edits when it was accepted is committed later, apart from its reason.
    """

    def __init__(self, checkout: Checkout, editions: list[Edition]) -> None:
        self._checkout = checkout
        self._commits = [edition.commit for edition in editions if edition.commit]
        own = {commit.id for commit in self._commits}
        accepting = read_commits(checkout.git, checkout.tip, f"--grep=^{_ACCEPTING}")
        self._alone = [commit for commit in accepting if commit.id not in own]

    def take(self, commit: Commit | None, title: str) -> str | None:
        """The reason for an acceptance that this commit, or else the disk, was the first to show."""
        if not commit or not commit.subject.startswith(_ACCEPTING):
            earlier = self._commits[: self._commits.index(commit)] if commit else self._commits
            since, until = earlier[-1].authored if earlier else 0, commit.authored if commit else math.inf
            between = (each for each in self._alone if since <= each.authored <= until)
            if commit := next(
                (each for each in between if each.unmasked_subject == _ACCEPTING + title), None
            ):
                self._alone.remove(commit)
        return (_author_and_body(self._checkout, commit)[1] or None) if commit else None


def _author_and_body(checkout: Checkout, commit: Commit) -> tuple[str, str]:
    header, _, message = (checkout.read(commit.id) or b"").decode(errors="replace").partition("\n\n")
    author = header.partition("\nauthor ")[2].partition(" <")[0]
    return author, message.partition("\n\n")[2].strip()
