"""`stilltrue migrate`."""

import click


class _Migrate(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, "refs"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name != "refs":
            return super().get_command(ctx, cmd_name)
        from stilltrue.cli.migrate_refs import refs

        return refs


@click.group(cls=_Migrate)
def migrate() -> None:
    """Bring a vault under the conventions.

    Each migration prints its plan, and writes only with --apply: as one commit that `git revert` undoes.
    """
