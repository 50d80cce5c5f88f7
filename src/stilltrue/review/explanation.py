"""Everything that a reviewer needs to see about one note."""

from typing import Any, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import StilltrueError
from stilltrue.git.log import Commit
from stilltrue.review.judging import Report, judge_notes
from stilltrue.review.marks import JudgedNote, review_fingerprint
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault
from stilltrue.verdicts import evidence
from stilltrue.verdicts.findings import Finding


class ExplainedAnchor(NamedTuple):
    written: Anchor
    finding: Finding
    summary: str
    commits: list[Commit]
    diff: list[str]


class Explanation(NamedTuple):
    report: Report
    judged: JudgedNote
    anchors: list[ExplainedAnchor]
    fingerprint: str | None  # None when there is nothing to accept
    worktree: bool

    def as_json(self) -> dict[str, Any]:
        document = self.report.as_json(self.worktree)
        refs = self.judged.as_json()["refs"]
        for ref, anchor in zip(refs, self.anchors, strict=True):
            ref["commits"] = [{"commit": c.id, "date": c.day, "subject": c.subject} for c in anchor.commits]
            ref["diff"] = "\n".join(anchor.diff) or None
        return document | {"notes": [self.judged.as_json() | {"refs": refs, "fingerprint": self.fingerprint}]}


def explain(vault: Vault, repos: Repos, note: Note, worktree: bool = False) -> Explanation:
    past = vault.standpoint.past
    if past and worktree:
        raise StilltrueError("The past has no working tree. Ask about one or the other.")
    report = judge_notes(vault, repos, [note], worktree)
    if not report.notes:
        raise StilltrueError(f"{report.problems[0]}.")
    judged, anchors = report.notes[0], []
    for written, finding in judged.pairs:
        repo = repos.get(written.repo) if finding.fails else None
        commits = evidence.responsible_commits(finding, repo) if repo else []
        diff = evidence.diff_lines(finding) if repo else []
        anchors.append(ExplainedAnchor(written, finding, evidence.what_changed(finding), commits, diff))
    fingerprint = review_fingerprint([judged]) if judged.reason and not past else None
    return Explanation(report, judged, anchors, fingerprint, worktree)
