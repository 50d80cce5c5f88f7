"""Verdicts for a person, for a program and for GitHub."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from stilltrue.cli.output import print_annotation, print_problems, print_table, say, warn
from stilltrue.review.judging import Judgement
from stilltrue.review.marks import JudgedNote
from stilltrue.vault.review_signs import CONTRADICTED
from stilltrue.verdicts.evidence import what_changed
from stilltrue.verdicts.findings import INVALID, MOVED, OK, UNCHECKED, VERDICTS
from stilltrue.wording import counted, in_words

VERDICT_STYLES = {
    "ok": "green",
    "moved": "cyan",
    "code_changed": "yellow",
    "renamed": "magenta",
    "symbol_missing": "red",
    "contradicted": "red",
    "unchecked": "dim",
    "invalid": "red",
}


def print_findings(notes: Sequence[JudgedNote], most: int | None = None) -> None:
    """A table of the anchors that fail or moved, after the first doubt of each note."""
    rows = [_doubt_row(judged) for judged in notes if judged.prose.doubts]
    rows += [
        (judged.note.path, anchor.symbol or anchor.path, finding.verdict, what_changed(finding))
        for judged in notes
        for anchor, finding in judged.pairs
        if finding.fails or finding.verdict == MOVED
    ]
    if rows:
        print_table(("Note", "Code", "Verdict", "Why"), rows[:most], VERDICT_STYLES)
        if most and len(rows) > most:
            say(f"and {len(rows) - most:,} more; `stilltrue check` lists them all.", "dim")
        say()


def _doubt_row(judged: JudgedNote) -> tuple[str, str, str, str]:
    first, others = judged.prose.doubts[0], len({doubt.id for doubt in judged.prose.doubts}) - 1
    more = f", and {counted(others, 'more doubt')}" if others else ""
    return judged.note.path, first.text, CONTRADICTED, first.now + more


def _print_prose_summary(report: Judgement) -> None:
    for detail, count in Counter(judged.prose.unknown for judged in report.notes).most_common():
        if detail:
            warn(f"The prose of {counted(count, 'note')} is unchecked: {detail}.")
    if counts := [len(judged.prose.doubts) for judged in report.notes if judged.prose.doubts]:
        found = f"{counted(sum(counts), 'firm doubt')} in {counted(len(counts), 'note')}"
        say(f"{found}. `stilltrue audit` shows the sentences.", "bold")
    elif not report.coverage.remedy:
        say("No firm doubt.", "green")


def print_summary(report: Judgement, worktree: bool = False) -> None:
    """The problems and what could not be checked, then the counts and the revisions."""
    findings = [finding for judged in report.notes for finding in judged.findings]
    print_problems(report.problems)
    unchecked = Counter(finding.detail for finding in findings if finding.verdict == UNCHECKED)
    for detail, count in unchecked.most_common():
        warn(f"{counted(count, 'anchor')} unchecked: {detail}.")
    for detail in dict.fromkeys(
        finding.detail for finding in findings if finding.verdict == OK and finding.detail
    ):
        warn(f"{detail[0].upper()}{detail[1:]}.")
    if report.has_prose:
        _print_prose_summary(report)
    elif not findings:
        say("No anchors to check. Add one with `stilltrue anchor`, or many with `stilltrue migrate refs`.")
    if not findings:
        return
    counts = Counter(finding.verdict for finding in findings)
    verdicts = ", ".join(
        f"{counts[verdict]:,} {in_words(verdict)}" for verdict in VERDICTS if counts[verdict]
    )
    style = "green" if counts.keys() <= {OK, MOVED} else "bold"
    say(f"{counted(len(findings), 'anchor')} in {counted(len(report.anchored), 'note')}: {verdicts}.", style)
    if unwatched := sum(not finding.anchor.is_watching for finding in findings):
        say(
            f"Watching no code: {counted(unwatched, 'anchor')}. See `check --unwatched`.",
            "dim",
        )
    print_revisions(report, worktree)


def print_revisions(report: Judgement, worktree: bool = False) -> None:
    revisions = (
        f"the working tree of {repo.name}"
        if worktree and not repo.is_bare
        else f"{repo.name} at {repo.revision.name} ({repo.revision.commit[:7]})"
        for repo in report.revisions
    )
    if report.revisions:
        say(f"Judged {', '.join(revisions)}.", "dim")


def print_annotations(report: Judgement, root: Path) -> None:
    for problem in report.problems:
        print_annotation("error", str(root / problem.path), problem.line, "stilltrue", problem.message)
    for judged in report.notes:
        for doubt in judged.prose.doubts:
            message = f"{doubt.sentence}\n{doubt.now}."
            print_annotation("error", str(root / judged.note.path), doubt.line, doubt.kind, message)
        for anchor, finding in judged.pairs:
            if finding.verdict not in (OK, INVALID):
                level, line = "error" if finding.fails else "notice", judged.note.line(*anchor.key_path)
                message = f"{anchor}: {what_changed(finding)}"
                print_annotation(level, str(root / judged.note.path), line, finding.verdict, message)
