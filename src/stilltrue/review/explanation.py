"""Everything that a reviewer needs to see about one note: its words first, and then the code."""

from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import StilltrueError
from stilltrue.git.log import Commit
from stilltrue.prose.dismissals import is_dismissed
from stilltrue.review.callouts.callout import without_callout
from stilltrue.review.callouts.hunks import touching_hunks
from stilltrue.review.callouts.sentences import Passage, passages_naming
from stilltrue.review.judging import Judgement, judge_notes
from stilltrue.review.marks import JudgedNote, review_fingerprint
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.frontmatter.block import find_block
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault
from stilltrue.verdicts import evidence
from stilltrue.verdicts.findings import Finding

if TYPE_CHECKING:
    from stilltrue.prose.doubt import Doubt


class ExplainedAnchor(NamedTuple):
    written: Anchor
    finding: Finding
    summary: str
    commits: list[Commit]
    diff: list[str]
    passages: list[Passage]  # those that name its code
    hunks: list[str]  # of the diff, what touches their words, or with no passage the note's

    def as_json(self) -> dict[str, Any]:
        return {
            "commits": [{"commit": c.id, "date": c.day, "subject": c.subject} for c in self.commits],
            "passages": [{"line": each.line, "text": each.text} for each in self.passages],
            "hunks": "\n".join(self.hunks) or None,
            "diff": "\n".join(self.diff) or None,
        }


class Explanation(NamedTuple):
    report: Judgement
    judged: JudgedNote
    doubts: list["Doubt"]  # firm or not, and whether or not they mark the note
    anchors: list[ExplainedAnchor]
    fingerprint: str | None  # None when there is nothing to accept
    worktree: bool

    def as_json(self) -> dict[str, Any]:
        note = self.judged.as_json()
        note["doubts"] = [doubt.as_json() for doubt in self.doubts]
        note["refs"] = [ref | each.as_json() for ref, each in zip(note["refs"], self.anchors, strict=True)]
        document = self.report._replace(has_prose=False).as_json(self.worktree)
        return document | {"notes": [note | {"fingerprint": self.fingerprint}]}


def explain(vault: Vault, repos: Repos, note: Note, worktree: bool = False) -> Explanation:
    from stilltrue.prose.audit import audit_notes

    past = vault.standpoint.past
    if past and worktree:
        raise StilltrueError("The past has no working tree. Ask about one or the other.")
    report = judge_notes(vault, repos, [note], worktree)
    if not report.notes:
        raise StilltrueError(f"{report.problems[0]}.")
    judged = report.notes[0]
    audited = audit_notes(vault, repos, [note], records=bool(judged.failing)).notes
    claimed = [doubt for finding in judged.failing for doubt in finding.doubts]
    found = {(d.id, d.start): d for d in (*claimed, *(doubt for each in audited for doubt in each.doubts))}
    doubts = [doubt for doubt in found.values() if not is_dismissed(doubt, judged.prose.dismissed)]
    fingerprint = review_fingerprint([judged]) if judged.reason and not past else None
    return Explanation(report, judged, doubts, explain_anchors(vault, repos, judged), fingerprint, worktree)


def explain_anchors(vault: Vault, repos: Repos, judged: JudgedNote) -> list[ExplainedAnchor]:
    anchors = []
    for written, finding in judged.pairs:
        repo = repos.get(written.repo) if finding.fails else None
        commits = evidence.responsible_commits(finding, repo) if repo else []
        diff = evidence.diff_lines(finding) if repo else []
        passages = passages_naming(judged.note, finding, vault.cache) if repo else []
        words = [each.text for each in passages] or [own_body(judged.note)]
        hunks = touching_hunks(diff, words, evidence.own_name(finding))
        summary = evidence.what_changed(finding)
        anchors.append(ExplainedAnchor(written, finding, summary, commits, diff, passages, hunks))
    return anchors


def own_body(note: Note) -> str:
    """What the person wrote."""
    text = without_callout(note.text)
    return text[find_block(text).body_start :]
