"""`stilltrue sessions`."""

import shlex
from pathlib import Path
from typing import Any

import click

from stilltrue.actions.sessions import SESSIONS_LIMIT, Session, find_sessions, transcript_folders
from stilltrue.cli.graph.answers import described, print_omitted
from stilltrue.cli.options import json_option, limit_option, transcripts_option, with_workspace
from stilltrue.cli.output import print_json, progress, say, warn
from stilltrue.index.capping import MOST_DETAILS
from stilltrue.wording import counted, some
from stilltrue.workspace import Workspace


@click.command()
@click.argument("subject", metavar="[CODE|NOTE]", required=False)
@click.option("--search", "text", metavar="TEXT", help="Only conversations in which this was said.")
@click.option("--undocumented", is_flag=True, help="Only those that changed a note's code and not the note.")
@click.option(
    "--draft", metavar="ID", help="Write a draft decision from this conversation, and commit nothing."
)
@click.option("--title", metavar="TEXT", help="With --draft: the note's title.")
@click.option(
    "--project", metavar="NAME", help="With --draft: its project. Default: that of the edited repo."
)
@click.option(
    "--folder", metavar="DIR", help="With --draft: its folder. Default: beside the project's notes."
)
@click.option(
    "--reader", metavar="claude|COMMAND", help="With --draft: who words it. Default: this machine's."
)
@click.option("--no-reader", is_flag=True, help="With --draft: start no model, and quote the conversation.")
@click.option("--force", is_flag=True, help="With --draft: go on even if the vault has similar notes.")
@click.option(
    "--dry-run", is_flag=True, help="With --draft: print the note, write nothing and start no model."
)
@transcripts_option
@limit_option("conversations", SESSIONS_LIMIT)
@json_option
@with_workspace
def sessions(
    workspace: Workspace,
    subject: str | None,
    text: str | None,
    undocumented: bool,
    transcripts: tuple[Path, ...],
    limit: int,
    as_json: bool,
    draft: str | None,
    **of_draft: Any,
) -> None:
    """List the Claude Code conversations that edited a file, a folder or a symbol, or wrote a note.

    `claude --resume ID` opens one again, and --draft makes a note of it. With CODE, that is a note of the
    work on this code. If this machine names a reader, it is sent what was said, masked.
    """
    folders = transcript_folders(transcripts)
    if draft is not None:
        from stilltrue.cli.graph.draft import write_draft

        if text is not None or undocumented:
            raise click.UsageError("--draft names one conversation. Leave out --search and --undocumented.")
        write_draft(workspace, folders, as_json, id=draft, subject=subject, **of_draft)
        return
    if stray := next((name for name, value in of_draft.items() if value), None):
        raise click.UsageError(
            f"--{stray.replace('_', '-')} is for a draft. Add --draft ID, or leave it out."
        )
    found = find_sessions(workspace, folders, subject, text, undocumented, limit, progress)
    if as_json:
        print_json(found.as_json())
        return
    for number, session in enumerate(found.sessions):
        if number:
            say()
        _print(session)
    print_omitted(found.omitted, "conversation")
    if undocumented and found.sessions:
        flags = [word for folder in transcripts for word in ("--transcripts", str(folder))]
        command = shlex.join(["stilltrue", "sessions", "--draft", found.sessions[0].id, *flags])
        say(f"\nTo draft a decision from one of these, run for example: {command}", "dim")
    skipped = found.skipped
    if not found.sessions:
        others = counted(skipped["elsewhere"], "record")
        warn(
            "No conversation matches."
            + f" Not read: {others} from outside the vault and its repos." * bool(skipped["elsewhere"])
        )
    nouns = {"torn": "torn line", "unknown": "unknown record", "unreadable": "unreadable file"}
    if counts := [counted(skipped[kind], noun) for kind, noun in nouns.items() if skipped[kind]]:
        warn(f"Skipped {', '.join(counts)}.")


def _print(session: Session) -> None:
    say("  ".join(filter(None, (session.date, session.id, session.branch))), "bold")
    if not session.is_certain:
        say("  It edited the file. The transcript does not show whether this symbol changed.", "yellow")
    whole, turn = session.whole, session.turn or session.whole
    lines = [
        ("Asked", whole.request),
        ("Later", turn.request),
        ("Answered", turn.answer),
        ("Closed", whole.answer),
    ]
    shown = {text: label for label, text in reversed(lines)}
    for text in dict.fromkeys(text for _, text in lines if text):
        say(f"  {shown[text]:9} {text}")
    if session.snippet:
        say(f"  {'Found':9} {session.snippet}", "cyan")
    for note, code, revised in session.left_alone[:MOST_DETAILS]:
        line = f"  {'Left':9} {described(note)}, on {some(code)}"
        say(f"{line}; revised since, on {revised}" if revised else line, "dim" if revised else "yellow")
    if more := len(session.left_alone[MOST_DETAILS:]):
        say(f"  {'':9} and {counted(more, 'more note')}")
