import shlex
from pathlib import Path

import click

from stilltrue.actions.authoring import anchor_note
from stilltrue.actions.writes import Mode
from stilltrue.cli.options import transcripts_option
from stilltrue.cli.output import print_json, print_table, say
from stilltrue.cli.writes import print_done, writing_options
from stilltrue.index.capping import MOST_DETAILS, capped
from stilltrue.vault.anchors import WATCH_LEVELS, anchor_fields
from stilltrue.wording import counted
from stilltrue.workspace import Workspace

_FIRST_TRY = 3


@click.command()
@click.argument("note")
@click.argument("refs", nargs=-1, metavar="[REF]...")
@click.option("--watch", type=click.Choice(WATCH_LEVELS), help="How much of a change matters. Default: body.")
@transcripts_option
@writing_options
def anchor(
    workspace: Workspace,
    note: str,
    refs: tuple[str, ...],
    watch: str | None,
    transcripts: tuple[Path, ...],
    mode: Mode,
    as_json: bool,
) -> None:
    """Tie NOTE to the code that each REF names, and pin it there. With no REF, suggest some.

    REF is repo:path::Symbol, path:LINE, a path, or a bare symbol. The repo may be left out.
    """
    if not refs:
        _suggest(workspace, note, transcripts, as_json)
        return
    done = anchor_note(workspace, note, refs, watch, mode)
    path, anchors = done.plan.changes[0].path, [anchor_fields(each) for each in done.subject]
    sentences = (
        f"Anchored {path} to {added}."
        + " Its unmerged code becomes the pin when it arrives." * bool(added.pending)
        if is_new
        else f"{path} is anchored to {added} already."
        for added, is_new in done.subject.items()
    )
    print_done(
        done, mode, as_json, {"path": path, "anchor": anchors[0], "anchors": anchors}, "\n".join(sentences)
    )


def _suggest(workspace: Workspace, note: str, transcripts: tuple[Path, ...], as_json: bool) -> None:
    from stilltrue.actions.anchor_ideas import anchor_ideas
    from stilltrue.actions.sessions import transcript_folders

    path, found = anchor_ideas(workspace, note, transcript_folders(transcripts))
    ideas, omitted = capped(found, MOST_DETAILS)
    if as_json:
        print_json({"path": path, "suggestions": [idea.as_json() for idea in ideas], "omitted": omitted})
        return
    if not ideas:
        say(f"{path} mentions no code that it lacks an anchor on. Give a REF, as repo:path::Symbol.")
        return
    rows = []
    for code, mentions, first, session in ideas:
        why = (
            first and f"{counted(mentions, 'mention')}, from line {first.line}",
            session and "edited with the note",
        )
        rows.append((str(code), "; ".join(filter(None, why))))
    print_table(("Code", "Why"), rows)
    command = shlex.join(["stilltrue", "anchor", path, *(str(idea.code) for idea in ideas[:_FIRST_TRY])])
    more = f"{omitted:,} more are left out. " * bool(omitted)
    say(f"\n{more}Nothing was written. Name those that the note depends on, as in:\n  {command}")
