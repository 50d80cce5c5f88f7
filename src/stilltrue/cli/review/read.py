"""`stilltrue read`, and `stilltrue chat-reader`, which is a reader for it."""

import json
import sys

import click

from stilltrue.actions.read import ReadOptions, ReadResult, choose_notes, read_notes
from stilltrue.cli.options import json_option, no_commit_option, with_workspace_or_repo
from stilltrue.cli.output import print_json, print_problems, progress, say, warn
from stilltrue.cli.review.doubts import print_doubts
from stilltrue.cli.writes import print_outcome
from stilltrue.config import read_machine_config
from stilltrue.errors import StilltrueError
from stilltrue.reader.readers import named_reader
from stilltrue.reader.readings import Readings
from stilltrue.reader.shown_code import ShownCode
from stilltrue.wording import counted, listed
from stilltrue.workspace import Workspace


@click.command()
@click.argument("notes", nargs=-1, metavar="[NOTE]...")
@click.option("--project", metavar="NAME", help="Only the notes of this project or folder.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=20,
    show_default=True,
    metavar="N",
    help="The most notes to read; 0 for all.",
)
@click.option("--minutes", type=click.FloatRange(min=0), metavar="N", help="Start no call after this long.")
@click.option("--reader", metavar="claude|COMMAND", help="Default: `reader` in this machine's settings.")
@click.option("--again", is_flag=True, help="Also read the notes that are not due.")
@click.option(
    "--dry-run", is_flag=True, help="List the notes that are due and what would be sent. Starts no model."
)
@click.option(
    "--sync", is_flag=True, help="For a server: fetch, run in a private clone of the vault, and push."
)
@click.option(
    "--settle",
    type=click.FloatRange(min=0),
    default=0,
    metavar="SECONDS",
    help="Leave the marking of notes edited this recently for the next run.",
)
@no_commit_option
@json_option
@with_workspace_or_repo
def read(
    workspace: Workspace,
    notes: tuple[str, ...],
    project: str | None,
    limit: int,
    minutes: float | None,
    reader: str | None,
    again: bool,
    dry_run: bool,
    sync: bool,
    settle: float,
    no_commit: bool,
    as_json: bool,
) -> None:
    """Have a model check notes against the code, and mark those in which it finds false sentences.

    It reads the living notes that were never read, or whose code has changed since. The reader gets each such
    note, and may read the tracked text files of its repos. Exits with 2 if the reader keeps failing.
    """
    options = ReadOptions(notes, project, limit, again, minutes, settle, lines_as_read=as_json)
    if sync and (no_commit or dry_run):
        raise click.UsageError(
            "--sync commits and pushes, so it goes with neither --no-commit nor --dry-run."
        )
    if sync and workspace.is_stand_in:
        raise click.UsageError("--sync marks and pushes a vault, and none was found. Pass --vault DIR.")
    if dry_run:
        _preview(workspace, options, reader, as_json)
        return
    result = read_notes(
        workspace, named_reader(reader), options, "no commit" if no_commit else "commit", sync, progress
    )
    tally = result.tally
    if as_json:
        print_json(result.as_json())
    else:
        shown = [each for each in result.report.notes if notes or each.note.path in tally.read]
        print_doubts(result.report._replace(notes=shown), in_full=bool(notes))
        print_problems([*tally.failures, *result.outcome.problems])
        _print_summary(result)
    print_outcome(result.outcome, quiet=as_json)
    if tally.is_stopped or (tally.failures and not tally.read):
        cause = tally.failures[-1].message.removeprefix("the reader failed: ")
        raise StilltrueError(
            f"The reader failed on {counted(len(tally.failures), 'note')}, last because {cause}. "
            "Mend that and run again: those notes are still due, and what was read is kept."
        )


def _print_summary(result: ReadResult) -> None:
    tally = result.tally
    if not tally.calls and not result.due:
        say("No note is due. --again reads notes all the same.", "green")
        return
    if tally.records:
        say(
            "The model takes these for records. If it is right, list them in `records`:"
            + listed(tally.records)
        )
    cost = "" if tally.cost is None else f", for ${tally.cost:.2f}"
    say(
        f"Read {counted(len(tally.read), 'note')} in {counted(tally.calls, 'call')}{cost}. "
        f"Found {counted(tally.found, 'doubt')}, "
        f"and dropped {tally.dropped:,} whose quote or evidence was not there. "
        f"{counted(len(result.due), 'note')} still due."
    )


def _preview(workspace: Workspace, options: ReadOptions, reader: str | None, as_json: bool) -> None:
    choice = choose_notes(workspace, Readings(workspace.root), options, progress)
    chosen = choice.due[: options.limit or None]
    repos = {repo: len(repo.derived(ShownCode).blobs) for note in chosen for repo in note.subject.repos}
    rows = [
        {
            "path": note.path,
            "why": note.why,
            "repos": [repo.name for repo in note.subject.repos],
            "calls": len(note.sections),
            "characters": sum(len(each.section.text) for each in note.sections),
        }
        for note in chosen
    ]
    for warning in choice.warnings:
        warn(warning)
    if as_json:
        nothing = {"notes": [], "read": [], "dropped": 0, "written": [], "commit": None}
        print_json(nothing | {"due": [note.path for note in choice.due], "planned": rows})
        return
    for row in rows:
        say(f"{row['path']}: {row['why']}")
    if chosen:
        name = reader or read_machine_config().reader
        calls = counted(sum(len(note.sections) for note in chosen), "call")
        say(
            f"\n{f'`{name}`' if name else 'A reader'} would get the text of {counted(len(chosen), 'note')} "
            f"in {calls}, with the commits and hunks that bear on each."
        )
        files = (
            f"{repo.name} at {repo.revision.commit[:7]}: up to {counted(count, 'file')}"
            for repo, count in repos.items()
        )
        say("It could read these tracked text files, with credentials masked:" + listed(files, 50))
    if later := len(choice.due) - len(chosen):
        say(f"{counted(later, 'more note')} would wait for a later run. `--limit 0` reads them all.")
    say(f"Dry run: {counted(len(choice.due), 'note')} due, and no model was started.", "dim")


@click.command("chat-reader")
@click.argument("url")
@click.option("--model", default="default", metavar="NAME", help="The model, where the server has several.")
@click.option(
    "--changes",
    type=click.IntRange(min=0),
    default=60_000,
    metavar="N",
    help="The most characters of `changes` to send, for a model with a small context.",
)
def chat_reader(url: str, model: str, changes: int) -> None:
    """Answer one request of `stilltrue read` with a server that speaks OpenAI's chat API.

    Name it as the reader, as in: --reader "stilltrue chat-reader http://localhost:8080/v1"
    """
    from stilltrue.reader.chat_server import ask_server

    try:
        request = json.loads(sys.stdin.buffer.read())
        if "conversation" not in request:
            request["changes"] = request["changes"][:changes]
    except (ValueError, LookupError, TypeError) as error:
        raise StilltrueError(
            "The input is no request of `stilltrue read`. Name this command with --reader there."
        ) from error
    click.echo(ask_server(request, url, model))
