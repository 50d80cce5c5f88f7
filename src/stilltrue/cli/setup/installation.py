"""What `install` and `uninstall` share."""

import click

from stilltrue.cli.output import print_diff, say, warn
from stilltrue.setup.installation import Installation, apply_installation

scope_option = click.option(
    "--scope",
    type=click.Choice(["user", "local"]),
    default="user",
    show_default=True,
    help="In every project, or only in the repo around the current folder.",
)


def carry_out_installation(installation: Installation, dry_run: bool, done: str, unchanged: str) -> None:
    if dry_run:
        for edit in installation.changes:
            print_diff(edit.diff())
        for command in (*installation.before, *installation.after):
            say(f"Would run: {command}")
        say("Dry run: nothing was changed." if installation.changes else unchanged, "dim")
    else:
        apply_installation(installation)
        for edit in installation.changes:
            say(f"{edit.verb} {edit.path}", "dim")
        say(done if installation.changes else unchanged, "green")
    for warning in installation.warnings:
        warn(warning)
