"""Judge every anchor of some notes, and their prose, with the reviewers' answers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.coverage import Coverage
from stilltrue.errors import Problem, TextError
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.markable import takes_marks
from stilltrue.review.doubting import Doubter
from stilltrue.review.marks import JudgedNote
from stilltrue.review.tick import is_flagged, is_reviewed, seen_id, shown, wants_fixes
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.note import CONFLICTED, RETIRED_STATUSES, Note, conflict_line
from stilltrue.vault.vault import Vault
from stilltrue.verdicts import baseline
from stilltrue.verdicts.findings import INVALID
from stilltrue.verdicts.judge import Judge
from stilltrue.verdicts.parse_ahead import parse_ahead

if TYPE_CHECKING:
    from stilltrue.prose.audit import Audit
    from stilltrue.prose.edited_notes import EditedNotes

Acceptance = Literal["reported", "current"]  # what the callout showed, or the code as it is


class Judgement(NamedTuple):
    notes: list[JudgedNote]  # every readable note, with or without anchors
    problems: list[Problem]
    revisions: list[Repo]  # those that were judged
    has_prose: bool  # whether doubts count
    coverage: Coverage = Coverage()

    @property
    def anchored(self) -> list[JudgedNote]:
        return [judged for judged in self.notes if judged.findings]

    def as_json(self, worktree: bool = False) -> dict[str, Any]:
        doubts = [
            {"path": judged.note.path, **doubt.as_json()}
            for judged in self.notes
            for doubt in judged.prose.doubts
        ]
        return {
            "problems": [problem._asdict() for problem in self.problems],
            "revisions": [_revision_json(repo, worktree) for repo in self.revisions],
            "notes": [judged.as_json() for judged in self.anchored],
            "coverage": self.coverage.as_json(),
            **({"doubts": doubts} if self.has_prose else {}),
        }


def _revision_json(repo: Repo, worktree: bool) -> dict[str, Any]:
    name, commit = repo.revision.name, repo.revision.commit
    return {"repo": repo.name, "name": name, "commit": commit, "worktree": worktree and not repo.is_bare}


def judge_notes(
    vault: Vault,
    repos: Repos,
    notes: Sequence[Note] | None = None,
    worktree: bool = False,
    accept: Acceptance | None = None,
    progress: Progress = no_progress,
    prose: bool = True,
    edited: "EditedNotes | None" = None,
    audit: "Audit | None" = None,
) -> Judgement:
    """Judge these notes, or all. Writes nothing. A report without `prose` is none to plan marks by.

    An `audit` that has these notes spares another.
    """
    problems = list(vault.problems) if notes is None else []
    absent = vault.absent_submodules() if notes is None else []
    notes = vault.managed_notes() if notes is None else notes
    judge, judged = Judge(vault, repos, notes, worktree), []
    anchored = [(note, [] if note.status in RETIRED_STATUSES else read_anchors(note)) for note in notes]
    parse_ahead(anchored, repos, worktree, vault.today)
    prose = prose and vault.config.prose
    if prose and notes and not audit:
        from stilltrue.prose.audit import audit_notes

        audit = audit_notes(vault, repos, notes, progress=progress, edited=edited)
    doubter = Doubter(vault, repos, judge.history, audit.notes if prose and audit else ())
    for note, anchors in progress(anchored, "Checking anchors"):
        if note.problem:
            problems.append(note.problem)
        elif (prose or note.get("code_refs") or is_flagged(note)) and (line := conflict_line(note.text)):
            problems.append(Problem(note.path, line, CONFLICTED))
        else:
            # With both boxes ticked the fixes come first, or the tick would dismiss what they correct.
            is_ticked = is_reviewed(note) and not wants_fixes(note)
            reviewed = note.status not in RETIRED_STATUSES and (accept is not None or is_ticked)
            answered = shown(note, (seen_id(anchor.seen) for anchor in anchors if anchor.seen and reviewed))
            findings = []
            for anchor in anchors:
                seen = anchor.seen if anchor.seen and seen_id(anchor.seen) in answered else None
                findings.append(judge.anchor(note, anchor, seen, accept == "current"))
            doubting = doubter.judge(note, reviewed and (accept != "current" or is_reviewed(note)))
            if accept == "current":
                doubting = doubting.dismissing(doubting.doubts)
            judged.append(JudgedNote(note, anchors, findings, reviewed, doubting, takes_marks(note, vault)))
            problems += _problems(judged[-1])
    revisions = sorted(judge.judged_repos, key=lambda repo: repo.name)
    return Judgement(judged, problems, revisions, prose, _coverage(judged, doubter, absent))


def _coverage(notes: list[JudgedNote], doubter: Doubter, absent_submodules: list[str]) -> Coverage:
    findings = [finding for judged in notes for finding in judged.findings]
    anchors = ["" if finding.holds or finding.fails else finding.detail for finding in findings]
    audited = ((judged, doubter.audited.get(judged.note.path)) for judged in notes)
    prose = [judged.prose.unknown or each.undated for judged, each in audited if each and each.names_code]
    return Coverage(anchors, prose, any(judged.prose.doubts for judged in notes), absent_submodules)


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
