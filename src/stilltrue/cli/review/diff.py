import shlex

import click

from stilltrue.cli.options import as_of_option, json_option, with_workspace
from stilltrue.cli.output import diff_style, print_json, say
from stilltrue.cli.review.verdicts import VERDICT_STYLES, print_revisions
from stilltrue.review.explanation import Explanation, explain
from stilltrue.verdicts.findings import SYMBOL_MISSING
from stilltrue.workspace import Workspace


@click.command()
@click.argument("note")
@click.option("--worktree", is_flag=True, help="Compare with the working tree, not the default branch.")
@as_of_option
@json_option
@with_workspace
def diff(workspace: Workspace, note: str, worktree: bool, as_json: bool) -> None:
    """Show how the code behind NOTE has changed since it was last reviewed."""
    explanation = explain(workspace.vault, workspace.repos, workspace.vault.find_note(note), worktree)
    if as_json:
        print_json(explanation.as_json())
        return
    print_explanation(explanation)
    print_revisions(explanation.report, worktree)
    if explanation.fingerprint:
        path = shlex.quote(explanation.judged.note.path)
        flags = f"{'--worktree ' if worktree else ''}--fingerprint {explanation.fingerprint}"
        say(f"If the note is still true: stilltrue accept {path} {flags}")


def print_explanation(explanation: Explanation) -> None:
    for line, style in explanation_lines(explanation):
        say(line, style)


def explanation_lines(explanation: Explanation) -> list[tuple[str, str]]:
    """Each line with its style."""
    lines = [] if explanation.anchors else [(f"{explanation.judged.note.path} has no anchors to check.", "")]
    for anchor in explanation.anchors:
        verdict = anchor.finding.verdict
        summary = f"{anchor.written}: " + (f"{anchor.summary} ({verdict})" if anchor.summary else verdict)
        lines.append((summary, f"bold {VERDICT_STYLES[verdict]}"))
        lines += [(f"  {commit.id[:7]} {commit.day} {commit.subject}", "dim") for commit in anchor.commits]
        if anchor.finding.fails and anchor.finding.now and not anchor.finding.before:
            lines.append(("  Git no longer has the reviewed version. The code is now:", "dim"))
        if verdict == SYMBOL_MISSING:
            lines.append(("  Accepting stops watching it. If it has a successor, correct the anchor.", "dim"))
        lines += [(line, diff_style(line)) for line in anchor.diff]
        lines += [("", "")] if anchor.finding.fails else []
    return lines
