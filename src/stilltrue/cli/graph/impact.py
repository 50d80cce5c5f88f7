import os
import sys

import click
from click.core import ParameterSource

from stilltrue.cli.graph.answers import (
    STATUS_STYLES,
    print_omitted,
    print_scip_states,
    status_of,
)
from stilltrue.cli.options import (
    as_of_option,
    github_option,
    json_option,
    limit_option,
    refuse_beside_sarif,
    sarif_option,
    with_workspace,
)
from stilltrue.cli.output import (
    print_coverage,
    print_json,
    print_problems,
    print_table,
    say,
    warn,
)
from stilltrue.cli.pull_requests.alerts import impact_alerts
from stilltrue.cli.pull_requests.github import tell_github
from stilltrue.cli.pull_requests.sarif import print_sarif
from stilltrue.cli.review.doubts import print_sentence
from stilltrue.notegraph.queries import impact as query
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
@sarif_option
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
    sarif: bool,
) -> None:
    """List the notes whose code a diff changes, the sentences that it makes false, and dependent notes.

    Revisions are as for git diff: none for the working tree against HEAD, A, A B, A..B or A...B.
    """
    refuse_beside_sarif(sarif, json=as_json, github=github)
    if (sarif or (github and not as_json)) and click.get_current_context().get_parameter_source(
        "limit"
    ) is ParameterSource.DEFAULT:
        limit = 0
    if staged and not revisions and (checked := _pre_commit_range()):
        revisions, staged = (checked,), False
    found = query.impact(workspace, revisions, staged, limit, repo, records=as_json)
    if not found.is_anchored and not found.mentions:
        warn(f"No note in {workspace.root} has an anchor with `repo: {found.repo.name}`.")
    counts_prose = workspace.vault.config.prose
    if as_json:
        print_json(found.as_json())
    elif sarif:
        found.coverage.require_some()  # or an empty log would close every open alert
        print_sarif([*impact_alerts(found, workspace.vault, exit_code)], workspace.vault, _remarks(found))
    else:
        print_problems(found.problems)
        print_scip_states(found.scip)
        if github:
            alerts = [*impact_alerts(found, workspace.vault, exit_code)]
            resting = [
                f"`{each.note.path}` may be affected too: {each.relation} `{each.via}`."
                for each in found.dependents
            ]
            tell_github(alerts, workspace.root, found.coverage, _summary(found), [*_remarks(found), *resting])
            print_omitted(found.omitted, "note")
        else:
            _print_notes(found)
            _print_mentions(found)
        _print_dependents(found)
        say(_summary(found), "bold" if found.needs_review or found.contradicted else "green")
    print_coverage(found.coverage, as_json or sarif)
    if exit_code and (found.needs_review or (counts_prose and found.contradicted)):
        sys.exit(1)


def _pre_commit_range() -> str | None:
    """The commits that pre-commit checks with `--from-ref` or before a push, when nothing is staged."""
    old, new = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    return f"{old}...{new}" if old and new else None


def _remarks(found: query.Impact) -> list[str]:
    """What could not be judged, and what was left out."""
    omitted = {"more note": found.omitted, "more mention": found.omitted_mentions}
    return [
        *(f"{problem}." for problem in found.problems),
        *(f"{counted(count, what)} left out by --limit." for what, count in omitted.items() if count),
    ]


def _print_notes(found: query.Impact) -> None:
    rows = [
        (note.path, status_of(note), touch.anchor.symbol or touch.anchor.path, touch.why)
        for note, touches in found.notes
        for touch in touches
    ]
    if rows:
        print_table(("Note", "Status", "Anchor", "Change"), rows, STATUS_STYLES)
        print_omitted(found.omitted, "note")
        say()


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
