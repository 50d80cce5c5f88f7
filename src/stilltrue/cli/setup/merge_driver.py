"""`stilltrue merge-driver`, which `install merge` has git run."""

from pathlib import Path

import click

from stilltrue.actions.merge import merged_text
from stilltrue.setup.machine import replace_settings

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("merge-driver")
@click.argument("base", type=_FILE)
@click.argument("ours", type=_FILE)
@click.argument("theirs", type=_FILE)
def merge_driver(base: Path, ours: Path, theirs: Path) -> None:
    """Merge three versions of a note into OURS, with stilltrue's own lines set aside.

    Where that does not come out clean, it leaves OURS as it is and exits 1.
    """
    text = merged_text(base, ours, theirs)
    if text is None:
        raise click.exceptions.Exit(1)
    replace_settings(ours, text)
