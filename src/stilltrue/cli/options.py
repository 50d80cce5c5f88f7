"""The flags that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stilltrue.index.capping import DEFAULT_LIMIT

if TYPE_CHECKING:
    from stilltrue.workspace import Workspace

_FOLDER = click.Path(path_type=Path, file_okay=False)

vault_option = click.option(
    "--vault",
    type=_FOLDER,
    metavar="DIR",
    help="The vault. Default: $STILLTRUE_VAULT, the one around the current folder, or this machine's.",
)
repos_option = click.option(
    "--repos",
    type=_FOLDER,
    multiple=True,
    metavar="DIR",
    help="A code repo, or a folder of them. Repeatable.",
)
transcripts_option = click.option(
    "--transcripts",
    type=_FOLDER,
    multiple=True,
    metavar="DIR",
    help="Read the Claude Code transcripts in this folder, such as ~/.claude/projects. Repeatable.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
github_option = click.option("--github", is_flag=True, help="Print GitHub Actions annotations.")
sarif_option = click.option("--sarif", is_flag=True, help="Print the findings and their fixes as SARIF.")
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Print the changes as a diff, and write nothing."
)
no_commit_option = click.option("--no-commit", is_flag=True, help="Write the files, but make no commit.")
backend_option = click.option(
    "--backend",
    type=click.Choice(["auto", "obsidian", "builtin"]),
    default="auto",
    show_default=True,
    help="Who answers: `auto` takes Obsidian when it has this vault open.",
)
as_of_option = click.option(
    "--as-of",
    metavar="DATE|REV",
    help="Answer from the vault and the code as they were then. REV is a commit or tag, or REPO:REV.",
)


def limit_option(what: str, default: int = DEFAULT_LIMIT) -> Callable[[Any], Any]:
    return click.option(
        "--limit",
        type=click.IntRange(min=0),
        default=default,
        show_default=True,
        metavar="N",
        help=f"The most {what} to give; 0 for all.",
    )


def refuse_beside_sarif(sarif: bool, **flags: bool) -> None:
    if sarif and (other := next((name for name, is_given in flags.items() if is_given), None)):
        raise click.UsageError(
            f"SARIF has no place for what --{other} prints. Leave out one of the two flags."
        )


def with_workspace(command: Callable[..., None], or_repo: bool = False) -> Callable[..., None]:
    """Add --vault and --repos, and pass the command the open workspace as its first argument.

    Above it, `as_of_option` is all that a reading command needs to answer about the past.
    With `or_repo`, the repo around the current folder stands in where there is no vault.
    """

    @vault_option
    @repos_option
    @functools.wraps(command)
    def opened(
        vault: Path | None, repos: tuple[Path, ...], as_of: str | None = None, **arguments: Any
    ) -> None:
        from stilltrue.cli.output import warn
        from stilltrue.workspace import open_workspace, repo_as_vault

        stand_in = repo_as_vault() if or_repo and not vault else None
        with open_workspace(vault or stand_in, repos) as workspace:
            workspace.is_stand_in = bool(stand_in)
            for warning in workspace.vault.config.warnings:
                warn(warning)
            if as_of is not None:
                _go_back(workspace, as_of)
            if arguments.get("worktree"):  # the one that is meant is the one that the command is run in
                from stilltrue.index.notes import open_index
                from stilltrue.notegraph.naming import repo_here

                repo_here(open_index(workspace.vault), workspace.repos, workspace.vault.here)
            command(workspace, **arguments)

    return opened


with_workspace_or_repo = functools.partial(with_workspace, or_repo=True)


def _go_back(workspace: "Workspace", when: str) -> None:
    from stilltrue.actions.as_of import go_back
    from stilltrue.cli.output import ALSO_IN_JSON

    go_back(workspace, when)
    context = click.get_current_context()
    context.meta[ALSO_IN_JSON] = keys = workspace.as_of_json()
    if not context.params.get("as_json"):
        click.echo("As of {date}, with the vault at {commit:.7}.".format(**keys["as_of"]), err=True)
