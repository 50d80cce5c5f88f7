"""`stilltrue hook`. It runs after every edit, so each event imports only what it needs."""

import sys
from pathlib import Path

import click

from stilltrue.cli.options import repos_option, vault_option
from stilltrue.runs import TIMER

_EVENTS = ("session-start", "post-tool-use", "session-end", TIMER)


class _NeverFailing(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.ClickException as error:
            # Claude Code takes click's exit status 2 as an objection to what the agent did.
            error.show()
            ctx.exit(0)


@click.command(cls=_NeverFailing)
@click.argument("event", type=click.Choice(_EVENTS), metavar="EVENT")
@click.argument("command", nargs=-1, metavar="")
@vault_option
@repos_option
def hook(event: str, command: tuple[str, ...], vault: Path | None, repos: tuple[Path, ...]) -> None:
    """Answer a Claude Code hook: session-start, post-tool-use or session-end.

    These read Claude Code's JSON from stdin, and always exit 0; `doctor` shows how each last ended.

    `hook timer -- reconcile ...` is what the timer runs: that command, with a record for `doctor`.
    """
    if event == TIMER:
        from stilltrue.setup.timed_run import run_timed

        flags = [*([f"--vault={vault}"] if vault else []), *(f"--repos={folder}" for folder in repos)]
        raise click.exceptions.Exit(run_timed([*(command or ["reconcile"]), *flags]))

    from stilltrue.claude.hooks import answer

    answer(event, sys.stdin, vault, repos)
