import os
import sys

import click

from stilltrue.cli.graph.answers import (
    STATUS_STYLES,
    described,
    print_omitted,
    print_scip_states,
    status_of,
)
from stilltrue.cli.options import as_of_option, github_option, json_option, limit_option, with_workspace
from stilltrue.cli.output import (
    print_annotation,
    print_coverage,
    print_json,
    print_problems,
    print_table,
    say,
    warn,
)
from stilltrue.cli.review.doubts import print_sentence
from stilltrue.notegraph.queries import impact as query
from stilltrue.notegraph.queries.touches import TouchedAnchor
from stilltrue.prose.advice import advice
from stilltrue.prose.doubt import Doubt
from stilltrue.wording import counted
from stilltrue.workspace import Workspace

_MOST_TOUCHED = 10


@click.command()
@click.argument("revisions", nargs=-1, metavar="[REV]...")
@click.option("--staged", "--cached", is_flag=True, help="Take what is staged, not the working tree.")
@click.option("--repo", metavar="NAME", help="The repo. Default: the one around the current folder.")
@click.option(
    "--exit-code",
    is_flag=True,
    help="Exit with 1 if a touched note needs review or is contradicted.",
)
@limit_option("notes of each kind")
@as_of_option
@json_option
@github_option
@with_workspace
def impact(
    workspace: Workspace,
    revisions: tuple[str, ...],
    staged: bool,
    repo: str | None,
    exit_code: bool,
    limit: int,
    as_json: bool,
    github: bool,
) -> None:
    """List the notes whose code a diff changes, the sentences that it makes false, and dependent notes.

    Revisions are as for git diff: none for the working tree against HEAD, A, A B, A..B or A...B.
    """
    if staged and not revisions and (checked := _pre_commit_range()):
        revisions, staged = (checked,), False
    found = query.impact(workspace, revisions, staged, limit, repo, records=as_json)
    if not found.is_anchored and not found.mentions:
        warn(f"No note in {workspace.root} has an anchor with `repo: {found.repo.name}`.")
    counts_prose = workspace.vault.config.prose
    if as_json:
        print_json(found.as_json())
    else:
        print_problems(found.problems)
        print_scip_states(found.scip)
        if github:
            _print_annotations(found, "error" if exit_code else "warning")
            _annotate_doubts(found, "error" if exit_code and counts_prose else "warning")
        else:
            _print_notes(found)
            _print_mentions(found)
        _print_dependents(found)
        say(_summary(found), "bold" if found.needs_review or found.contradicted else "green")
    print_coverage(found.coverage, as_json)
    if exit_code and (found.needs_review or (counts_prose and found.contradicted)):
        sys.exit(1)


def _pre_commit_range() -> str | None:
    """The commits that pre-commit checks with `--from-ref` or before a push, when nothing is staged."""
    old, new = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    return f"{old}...{new}" if old and new else None


def _why(touch: TouchedAnchor) -> str:
    return touch.detail + ("; already reviewed" if touch.reviewed else "")


def _print_notes(found: query.Impact) -> None:
    rows = [
        (note.path, status_of(note), touch.anchor.symbol or touch.anchor.path, _why(touch))
        for note, touches in found.notes
        for touch in touches
    ]
    if rows:
        print_table(("Note", "Status", "Anchor", "Change"), rows, STATUS_STYLES)
        print_omitted(found.omitted, "note")
        say()


def _print_annotations(found: query.Impact, level: str) -> None:
    for note, touches in found.notes:
        for touch in touches:
            message = f"{described(note)} describes {touch.anchor.symbol or touch.anchor.path}: {_why(touch)}"
            file = str(found.repo.root / touch.path)
            print_annotation(level if touch.needs_review else "notice", file, touch.line, note.title, message)
    print_omitted(found.omitted, "note")


def _print_mentions(found: query.Impact) -> None:
    """A sentence with no proof against it is shown only if it names a symbol, and is otherwise counted."""
    doubted = [(each.target, each.doubt) for each in found.mentions if each.doubt]
    sentences: dict[tuple[str, str], list[Doubt]] = {}
    for target, doubt in doubted:
        sentences.setdefault((target.path, target.sentence), []).append(doubt)
    for (path, _), doubts in sentences.items():
        print_sentence(path, False, doubts)
    if doubted:
        say()
    touched = [each.target for each in found.mentions if each.target.symbol and not each.doubt]
    if touched:
        rows = [(f"{each.path}:{each.line}", "touched", each.sentence or each.text) for each in touched]
        print_table(("Mentioned in", "Code", "Sentence"), rows[:_MOST_TOUCHED])
    if rest := len(found.mentions) + found.omitted_mentions - len(doubted) - len(touched[:_MOST_TOUCHED]):
        warn(f"{counted(rest, 'more mention')} of changed code left out. --json --limit 0 gives all.")
    if touched:
        say()


def _annotate_doubts(found: query.Impact, level: str) -> None:
    """On the code, which is what a pull request shows."""
    for target, doubt, line in found.mentions:
        if doubt:
            message = f"{target.path}:{doubt.line} says: {doubt.sentence}\nBut {doubt.now}."
            message = f"{message}\n{advice(doubt)}".rstrip()
            print_annotation(
                level if doubt.firm else "notice",
                str(found.repo.root / target.file),
                line,
                doubt.kind,
                message,
            )


def _print_dependents(found: query.Impact) -> None:
    if found.dependents:
        rows = [
            (each.note.path, status_of(each.note), f"{each.relation} {each.via}") for each in found.dependents
        ]
        print_table(("Dependent note", "Status", "Through"), rows, STATUS_STYLES)
        print_omitted(found.omitted_dependents, "dependent note")
        say()


def _summary(found: query.Impact) -> str:
    head = {"worktree": "the working tree", "staged": "what is staged"}.get(found.head, found.head[:7])
    touched, dependent = len(found.notes) + found.omitted, len(found.dependents) + found.omitted_dependents
    counts = f"{counted(touched, 'note')} touched, {found.needs_review:,} to review, {dependent:,} dependent"
    said = len(found.mentions) + found.omitted_mentions
    prose = f"{counted(found.contradicted, 'note')} contradicted, {counted(said, 'mention')} of changed code"
    parts = (counts * bool(touched or dependent), prose * bool(said))
    outcome = "; ".join(filter(None, parts)) or "no note is touched"
    return f"{found.repo.name}, from {found.base[:7]} to {head}: {outcome}."
