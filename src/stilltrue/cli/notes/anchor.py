import click

from stilltrue.actions.authoring import anchor_note
from stilltrue.actions.writes import Mode
from stilltrue.cli.writes import print_done, writing_options
from stilltrue.vault.anchors import WATCH_LEVELS, anchor_fields
from stilltrue.workspace import Workspace


@click.command()
@click.argument("note")
@click.argument("ref")
@click.option("--watch", type=click.Choice(WATCH_LEVELS), help="How much of a change matters. Default: body.")
@writing_options
def anchor(workspace: Workspace, note: str, ref: str, watch: str | None, mode: Mode, as_json: bool) -> None:
    """Tie NOTE to the code that REF names, and pin it there.

    REF is repo:path::Symbol, path:LINE, a path, or a bare symbol. The repo may be left out.
    """
    done = anchor_note(workspace, note, ref, watch, mode)
    [(path, old, new)], added = done.plan.changes, done.subject
    waiting = " Its unmerged code becomes the pin when it arrives." if added.pending else ""
    sentence = (
        f"{path} is anchored to {added} already." if old == new else f"Anchored {path} to {added}.{waiting}"
    )
    print_done(done, mode, as_json, {"path": path, "anchor": anchor_fields(added)}, sentence)
