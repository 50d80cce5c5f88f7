import shlex
from collections.abc import Iterator

import click

from stilltrue.cli.options import as_of_option, json_option, with_workspace
from stilltrue.cli.output import diff_style, print_json, say, warn
from stilltrue.cli.review.doubts import sentence_with_marks
from stilltrue.cli.review.verdicts import VERDICT_STYLES, print_revisions
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.prose.advice import advice
from stilltrue.prose.doubt import LINE_DRIFT, QUOTE, Doubt
from stilltrue.review.callouts.hunks import MOST_LINES
from stilltrue.review.doubt_diffs import by_change, doubt_diffs
from stilltrue.review.explanation import ExplainedAnchor, Explanation, explain
from stilltrue.verdicts.findings import SYMBOL_MISSING
from stilltrue.wording import counted
from stilltrue.workspace import Workspace

_MOST_PASSAGES, _MOST_PASSAGE_LINES = 3, 8

_Line = tuple[str, str]  # with its style


@click.command()
@click.argument("note")
@click.option("--all", "in_full", is_flag=True, help="Every passage and doubt, and the whole diff.")
@click.option("--worktree", is_flag=True, help="Compare with the working tree, not the default branch.")
@as_of_option
@json_option
@with_workspace
def diff(workspace: Workspace, note: str, in_full: bool, worktree: bool, as_json: bool) -> None:
    """Show how the code behind NOTE has changed, beside the sentences that speak of it."""
    explanation = explain(workspace.vault, workspace.repos, workspace.vault.find_note(note), worktree)
    if as_json:
        print_json(explanation.as_json())
        return
    print_explanation(explanation, workspace.repos, in_full)
    if unknown := explanation.judged.prose.unknown:
        warn(f"Its prose is unchecked: {unknown}.")
    print_revisions(explanation.report, worktree)
    if explanation.fingerprint:
        path = shlex.quote(explanation.judged.note.path)
        flags = f"{'--worktree ' if worktree else ''}--fingerprint {explanation.fingerprint}"
        say(f"If the note is still true: stilltrue accept {path} {flags}")


def print_explanation(explanation: Explanation, repos: Repos, in_full: bool = False) -> None:
    for line, style in explanation_lines(explanation, repos, in_full, "--all"):
        say(line, style)


def explanation_lines(explanation: Explanation, repos: Repos, in_full: bool, request: str) -> list[_Line]:
    """`request` is how to ask for the rest."""
    doubts = [doubt for doubt in explanation.doubts if in_full or doubt.kind != LINE_DRIFT]
    # An anchor's own diff follows its passages.
    anchored = {(each.line, each.name) for anchor in explanation.anchors for each in anchor.passages}
    diffs = doubt_diffs((each for each in doubts if (each.line, each.text) not in anchored), repos)
    lines = list(_doubt_lines(doubts, diffs))
    if not explanation.anchors and not doubts:
        lines.append((f"{explanation.judged.note.path} has no anchors, and no sentence in doubt.", ""))
    return lines + [line for each in explanation.anchors for line in anchor_lines(each, in_full, request)]


def _doubt_lines(doubts: list[Doubt], diffs: dict[Doubt, list[str]]) -> Iterator[_Line]:
    """Under their commits. Accepting dismisses every firm one, so none is left out."""
    causes: dict[tuple[str, str | None], list[Doubt]] = {}
    for doubt in sorted(doubts, key=lambda doubt: (not doubt.firm, doubt.start)):
        causes.setdefault((doubt.repo, doubt.commit), []).append(doubt)
    for (repo, commit), caused in causes.items():
        yield f"{repo} {commit[:7]} {caused[0].day} {caused[0].subject}" if commit else repo, "bold yellow"
        for sentences in by_change(sorted(caused, key=lambda doubt: doubt.start)):
            for same in sentences:
                words = [doubt.text for doubt in same if doubt.kind != QUOTE]
                yield f"  {same[0].line}: {sentence_with_marks(same[0].sentence, words)}", ""
            for doubt in {doubt.now: doubt for doubt in sentences[0]}.values():
                yield (
                    f"    {doubt.kind}{'?' * (not doubt.firm)}: {doubt.now}",
                    "red" if doubt.firm else "yellow",
                )
                yield from ((f"      {line}", diff_style(line)) for line in diffs.get(doubt, ()))
            yield from ((f"    {line}", "green") for line in _fixes(sentences))
        yield "", ""


def _fixes(sentences: list[list[Doubt]]) -> list[str]:
    """Where the sentences of one change differ in their fixes, each fix names its line."""
    fixes = [[*dict.fromkeys(filter(None, map(advice, same)))] for same in sentences]
    if all(each == fixes[0] for each in fixes):
        return fixes[0]
    return [
        f"{fix} (line {same[0].line})" for same, each in zip(sentences, fixes, strict=True) for fix in each
    ]


def anchor_lines(anchor: ExplainedAnchor, in_full: bool, request: str) -> Iterator[_Line]:
    verdict = anchor.finding.verdict
    summary = anchor.summary or verdict
    if anchor.summary and not anchor.finding.fails:  # that of a failing one says as much already
        summary += f" ({verdict})"
    yield f"{anchor.written}: {summary}", f"bold {VERDICT_STYLES[verdict]}"
    yield from ((f"  {commit.id[:7]} {commit.day} {commit.subject}", "dim") for commit in anchor.commits)
    passages = anchor.passages if in_full else anchor.passages[:_MOST_PASSAGES]
    for passage in passages:
        lines = passage.text.split("\n")
        first, *rest = lines if in_full or len(lines) <= _MOST_PASSAGE_LINES else [passage.sentence]
        yield f"  {passage.line}: {first}", ""
        yield from ((f"  {'':{len(str(passage.line))}}  {line}", "") for line in rest)
    if anchor.finding.fails and anchor.finding.now and not anchor.finding.before:
        yield "  Git no longer has the reviewed version. The code is now:", "dim"
    if verdict == SYMBOL_MISSING:
        yield "  Accepting stops watching it. If it has a successor, correct the anchor.", "dim"
    if anchor.diff and not anchor.hunks and anchor.finding.before and not in_full:
        yield "  No hunk touches the note's words.", "dim"
    shown = anchor.diff if in_full else anchor.hunks or anchor.diff[:MOST_LINES]
    yield from ((line, diff_style(line)) for line in shown)
    left = (
        (len(anchor.passages) - len(passages), "more passage"),
        (len(anchor.diff) - len(shown), "more line"),
    )
    if rest := [counted(number, noun) for number, noun in left if number > 0]:
        yield f"  {' and '.join(rest)}: {request} shows all.", "dim"
    if anchor.finding.fails:
        yield "", ""
