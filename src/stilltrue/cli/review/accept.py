import click

from stilltrue.actions.review import accept_notes
from stilltrue.actions.writes import Mode, outcome_json
from stilltrue.cli.output import print_json, print_problems, say, warn
from stilltrue.cli.writes import print_changes, print_outcome, writing_options
from stilltrue.prose.dismissals import all_dismissals
from stilltrue.review.causes import causes_of
from stilltrue.review.marks import JudgedNote
from stilltrue.wording import counted, some
from stilltrue.workspace import Workspace


@click.command()
@click.argument("notes", nargs=-1, metavar="[NOTE]...")
@click.option("--project", metavar="NAME", help="Accept every stale note of this project.")
@click.option(
    "--commit",
    "commits",
    multiple=True,
    metavar="HASH",
    help="Accept what this commit did, in every stale note. Repeatable.",
)
@click.option("--worktree", is_flag=True, help="Also accept the working tree's code, for when it merges.")
@click.option("--fingerprint", metavar="HEX", help="Accept exactly the code that `diff` showed with this.")
@click.option(
    "--reason", metavar="TEXT", help="Why it is still true. It goes into the commit, for `history`."
)
@writing_options
def accept(
    workspace: Workspace,
    notes: tuple[str, ...],
    project: str | None,
    commits: tuple[str, ...],
    worktree: bool,
    fingerprint: str | None,
    reason: str | None,
    mode: Mode,
    as_json: bool,
) -> None:
    """Say that each NOTE is still true of the code that its callout reports."""
    if (notes and project) or not (notes or project or commits):
        raise click.UsageError("Name the notes to accept, or give --project or --commit.")
    if commits and (worktree or fingerprint):
        raise click.UsageError(
            "--commit names the code, so it goes with neither --worktree nor --fingerprint."
        )
    if reason and mode == "no commit":
        raise click.UsageError("--reason is kept in the commit, so it does not go with --no-commit.")
    plan, outcome, report = accept_notes(
        workspace, notes, project, worktree, fingerprint, reason, mode, commits
    )
    if as_json:
        print_json(report.as_json() | outcome_json(outcome))
    else:
        print_problems(report.problems)
        if mode == "dry run":
            print_changes(plan.changes)
        else:
            changed = {change.path for change in plan.changes}
            for judged in report.notes:
                if commits and judged.reason and not judged.is_held:
                    _print_rest(workspace, judged, commits)
                else:
                    _print_acceptance(workspace, judged, judged.note.path in changed)
        if project and not report.notes:
            say(f"No note of {project} waits for review.")
    print_outcome(outcome, quiet=as_json)


def _print_rest(workspace: Workspace, judged: JudgedNote, accepted: tuple[str, ...]) -> None:
    causes = dict.fromkeys(
        cause.commit for cause in causes_of(judged.failing, judged.prose.doubts, workspace.repos)
    )
    names = tuple(name.strip().lower() for name in accepted)
    others = some([commit[:7] for commit in causes if not commit.startswith(names)]) or "other changes"
    if any(commit.startswith(names) for commit in causes):
        warn(f"{judged.note.path} waits: its code was changed before that too. Also decide on {others}.")
    else:
        say(f"Accepted that for {judged.note.path}, which still waits for {others}.")


def _print_acceptance(workspace: Workspace, judged: JudgedNote, changed: bool) -> None:
    path, unknown = judged.note.path, judged.unknown
    dismissed = judged.prose.dismissed - all_dismissals(judged.note, workspace.vault)
    if judged.is_held:
        warn(f"{path} is ticked, but stays stale until a run can judge it: {unknown}.")
    elif judged.failing:
        warn(f"{path} is stale again: its code changed after that report. See `stilltrue diff`.")
    elif judged.reason:
        left = counted(len({doubt.id for doubt in judged.prose.doubts}), "doubt")
        warn(f"{path} is stale again, for {left} that its callout did not show. See `stilltrue diff`.")
    elif judged.status == "stale":
        warn(f"{path} was marked stale by hand, so it stays stale. Set its `status` yourself.")
    elif any(found.anchor.pending not in (None, anchor.pending) for anchor, found in judged.pairs):
        say(f"Accepted {path}, and its unmerged code for when that arrives.", "green")
    elif dismissed:
        say(f"Accepted {path}, and dismissed {counted(len(dismissed), 'doubt')}.", "green")
    elif changed and any(found.anchor != anchor for anchor, found in judged.pairs):
        say(f"Accepted {path}.", "green")
    else:
        say(f"{path} has nothing to accept" + (f": {unknown}." if unknown else "."))
