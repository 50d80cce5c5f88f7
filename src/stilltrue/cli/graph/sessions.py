"""`stilltrue sessions`."""

from pathlib import Path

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
) -> None:
    """List the Claude Code conversations that edited a file, a folder or a symbol, or wrote a note.

    `claude --resume ID` opens one again.
    """
    folders = transcript_folders(transcripts)
    found = find_sessions(workspace, folders, subject, text, undocumented, limit, progress)
    if as_json:
        print_json(found.as_json())
        return
    for number, session in enumerate(found.sessions):
        if number:
            say()
        _print(session)
    print_omitted(found.omitted, "conversation")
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
