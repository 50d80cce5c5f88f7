"""Judge every anchor of some notes."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.symbols.spelling import own_name
from stilltrue.codebase.tracking.sighting import AmbiguousError
from stilltrue.errors import Problem, TextError
from stilltrue.git.process import GitError
from stilltrue.review.marks import JudgedNote, is_reviewed
from stilltrue.vault.anchors import Anchor, read_anchors
from stilltrue.vault.note import CONFLICTED, RETIRED_STATUSES, Note, conflict_line
from stilltrue.vault.stamps import Stamp
from stilltrue.vault.vault import Vault
from stilltrue.verdicts import baseline
from stilltrue.verdicts.case import Case
from stilltrue.verdicts.clone_state import BehindError
from stilltrue.verdicts.findings import INVALID, OK, UNCHECKED, Finding
from stilltrue.verdicts.note_history import NoteHistory
from stilltrue.verdicts.parse_ahead import parse_ahead
from stilltrue.verdicts.scip_anchors import with_scip_string

T = TypeVar("T")
Acceptance = Literal["reported", "current"]  # what the callout showed, or the code as it is


class Report(NamedTuple):
    notes: list[JudgedNote]  # every readable note, with or without anchors
    problems: list[Problem]
    revisions: list[Repo]  # those that were judged

    @property
    def anchored(self) -> list[JudgedNote]:
        return [judged for judged in self.notes if judged.findings]

    def as_json(self, worktree: bool = False) -> dict[str, Any]:
        return {
            "problems": [problem._asdict() for problem in self.problems],
            "revisions": [_revision_json(repo, worktree) for repo in self.revisions],
            "notes": [judged.as_json() for judged in self.anchored],
        }


def _revision_json(repo: Repo, worktree: bool) -> dict[str, Any]:
    name, commit = repo.revision.name, repo.revision.commit
    return {"repo": repo.name, "name": name, "commit": commit, "worktree": worktree and not repo.is_bare}


class Progress(Protocol):
    def __call__(self, items: Sequence[T], description: str) -> Iterable[T]: ...


def no_progress(items: Sequence[T], description: str) -> Iterable[T]:
    return items


def judge_notes(
    vault: Vault,
    repos: Repos,
    notes: Sequence[Note] | None = None,
    worktree: bool = False,
    accept: Acceptance | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Judge these notes, or all. Writes nothing."""
    problems = list(vault.problems) if notes is None else []
    notes = vault.managed_notes() if notes is None else notes
    judge = _Judge(vault, repos, NoteHistory(vault, [note.path for note in notes]), worktree)
    anchored = [(note, [] if note.status in RETIRED_STATUSES else read_anchors(note)) for note in notes]
    parse_ahead(anchored, repos, worktree)
    judged = []
    try:
        for note, anchors in progress(anchored, "Checking anchors"):
            if note.problem:
                problems.append(note.problem)
            elif note.get("code_refs") and (line := conflict_line(note.text)):
                problems.append(Problem(note.path, line, CONFLICTED))
            else:
                judged.append(judge.note(note, anchors, accept))
                problems += _problems(judged[-1])
    finally:
        judge.history.close()
    return Report(judged, problems, sorted(judge.judged_repos, key=lambda repo: repo.name))


def _problems(judged: JudgedNote) -> list[Problem]:
    note = judged.note
    invalid = (finding for finding in judged.findings if finding.verdict == INVALID)
    problems = [Problem(note.path, note.line(*found.anchor.key_path), found.detail) for found in invalid]
    try:
        if any(anchor.pin is None for anchor in judged.written):
            baseline.baseline_day(note)
        elif judged.findings:
            note.date("verified")
    except TextError as error:
        problems.append(error.at(note.path))
    return problems


class _Judge:
    def __init__(self, vault: Vault, repos: Repos, history: NoteHistory, worktree: bool) -> None:
        self.vault, self.repos, self.history, self.worktree = vault, repos, history, worktree
        self.today = date.today()
        self.judged_repos: set[Repo] = set()

    def note(self, note: Note, written: list[Anchor], accept: Acceptance | None) -> JudgedNote:
        if note.status in RETIRED_STATUSES:
            return JudgedNote(note, [], [], reviewed=False)
        ticked = is_reviewed(note)
        findings = []
        for anchor in written:
            reported = (
                anchor.seen if accept else anchor.seen and ticked and self.history.reported(note, anchor)
            )
            findings.append(self._anchor(note, anchor, reported or None, accept == "current"))
        return JudgedNote(note, written, findings, reviewed=ticked or accept is not None)

    def _anchor(self, note: Note, anchor: Anchor, reported: Stamp | None, accept_all: bool) -> Finding:
        if fault := anchor.fault or _spelling_fault(anchor):
            return Finding(anchor, INVALID, detail=fault)
        if anchor.too_new:
            return Finding(anchor, UNCHECKED, detail="a later stilltrue wrote these pins. Upgrade this one")
        if anchor.watch == "none":
            return Finding(anchor._replace(seen=None), OK)
        repo = self.repos.get(anchor.repo)
        if repo is None:
            detail = (
                f"the repo {anchor.repo} is not on this machine. Clone it, or name its folder with --repos"
            )
            return Finding(anchor, UNCHECKED, detail=detail)
        try:
            head = (self.worktree and repo.worktree) or repo.judged
            self.judged_repos.add(repo)
            finding = Case(note, self.history, repo, head, self.today).judge(anchor, reported, accept_all)
            return with_scip_string(anchor, finding, repo, head)
        except AmbiguousError as error:
            return Finding(anchor, INVALID, detail=str(error))
        except (BehindError, TextError, GitError) as error:
            return Finding(anchor, UNCHECKED, detail=str(error))


def _spelling_fault(anchor: Anchor) -> str | None:
    if anchor.symbol and not (anchor.pin and anchor.pin.check == anchor.check) and language_of(anchor.path):
        try:
            own_name(anchor.symbol)
        except TextError as error:
            return str(error)
    return None
