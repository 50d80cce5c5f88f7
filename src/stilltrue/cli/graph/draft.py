"""`stilltrue sessions --draft`."""

from pathlib import Path
from typing import Any

import click

from stilltrue.actions.draft import Drafted, DraftOptions, draft_decision
from stilltrue.actions.writes import Mode
from stilltrue.cli.output import progress, say, warn
from stilltrue.cli.writes import print_done
from stilltrue.config import read_machine_config
from stilltrue.reader.readers import named_reader
from stilltrue.wording import counted, listed, some
from stilltrue.workspace import Workspace


def write_draft(
    workspace: Workspace,
    folders: list[Path],
    as_json: bool,
    reader: str | None,
    no_reader: bool,
    **given: Any,
) -> None:
    if reader and no_reader:
        raise click.UsageError("--reader and --no-reader contradict each other. Leave out one.")
    options, name = DraftOptions(**given), None if no_reader else reader or read_machine_config().reader
    model = named_reader(reader) if name and not options.dry_run else None
    drafted = draft_decision(workspace, folders, options, model, progress)
    mode: Mode = "dry run" if options.dry_run else "hand over"
    print_done(drafted.done, mode, as_json, drafted.as_json(), _told(drafted))
    if as_json:
        return
    if name and options.dry_run:
        warn(f"Without --dry-run, `{name}` is sent what was said in this piece of work, and words the note.")
    if since := [str(code) for code, fate in drafted.code if fate != "there"]:
        warn("This code has changed or gone since, so check that the decision still holds:" + listed(since))
    if drafted.other_files:
        files = some(drafted.other_files)
        say(f"The conversation also worked on {files}. Name one before --draft for a note of that.", "dim")


def _told(drafted: Drafted) -> str:
    wording = drafted.wording
    lines = [f"Drafted {drafted.done.subject.path}, with {counted(len(drafted.anchors), 'anchor')}."]
    if wording:
        claims = counted(len(wording.claims), "claim")
        lines.append(
            f"The reader worded {claims}, and {wording.dropped:,} more failed the check of their quotes."
        )
    return "\n".join(
        [*lines, "Read it, correct it, set `status: active` and commit it. No run of ours commits it."]
    )
