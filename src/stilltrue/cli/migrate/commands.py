"""`stilltrue migrate`."""

from pathlib import Path

import click

from stilltrue.cli.migrate.plans import shown_or_applied
from stilltrue.cli.options import backend_option
from stilltrue.cli.output import progress
from stilltrue.migrate.migration import Migration
from stilltrue.vault.anchors import WATCH_LEVELS
from stilltrue.workspace import Workspace

_keep_alias_option = click.option(
    "--keep-alias", is_flag=True, help="Add each note's old path to its aliases, for a published site."
)
_projects_in_option = click.option(
    "--projects-in",
    metavar="FOLDER",
    help="The folder that holds the project folders, if it is not named `projects`. `.` is the root.",
)


@click.group()
def migrate() -> None:
    """Bring a vault under the conventions.

    Each migration prints its plan, and writes only with --apply: as one commit that `git revert` undoes.
    """


@migrate.command(short_help="Rename a note, an attachment or a folder, and keep every link.")
@click.argument("old", required=False)
@click.argument("new", required=False)
@click.option(
    "--map",
    "map_file",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Many renames: `OLD -> NEW` on each line, or CSV or JSON.",
)
@_keep_alias_option
@backend_option
@shown_or_applied
def rename(
    workspace: Workspace, old: str | None, new: str | None, map_file: Path | None, keep_alias: bool
) -> Migration:
    """Rename a note, an attachment or a folder, so that every link opens the same file afterwards.

    OLD and NEW are paths from the vault's root. A NEW that is a bare name, with no extension, keeps the
    file in its folder. One that ends in `/` moves it into that folder.
    """
    from stilltrue.migrate.rename import plan_rename
    from stilltrue.migrate.rename_map import read_map

    if map_file and old is None:
        return plan_rename(workspace.vault, read_map(map_file), keep_alias)
    if old is None or new is None or map_file:
        raise click.UsageError("Give OLD and NEW, or --map FILE.")
    return plan_rename(workspace.vault, [(old, new)], keep_alias)


@migrate.command("scope-names", short_help="Name each LOG, or the like, after its project.")
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option(
    "--pattern",
    default="{project} {name}",
    show_default=True,
    help="The new name. {project} is the file's folder, and more folders until the name is unique.",
)
@click.option("--own-project", is_flag=True, help="Point bare links that open another project's file home.")
@_keep_alias_option
@backend_option
@shown_or_applied
def scope_names(
    workspace: Workspace, names: tuple[str, ...], pattern: str, own_project: bool, keep_alias: bool
) -> Migration:
    """Give every file with one of these names a name of its own: projects/api/LOG.md becomes
    projects/api/api LOG.md. Every link opens the same file afterwards.
    """
    from stilltrue.migrate.scope_names import plan_scope_names

    return plan_scope_names(workspace.vault, names, pattern, own_project, keep_alias)


@migrate.command(short_help="Merge, add and rename tags, and turn status tags into `status`.")
@click.option(
    "--rename", "renames", nargs=2, multiple=True, metavar="OLD NEW", help="Rename a tag. Repeatable."
)
@click.option(
    "--status",
    "statuses",
    nargs=2,
    multiple=True,
    metavar="TAG STATUS",
    help="Turn a tag into a status. Repeatable.",
)
@click.option(
    "--step",
    "steps",
    type=click.Choice(["merge", "add", "status"]),
    multiple=True,
    help="Take only this step. Repeatable.",
)
@_projects_in_option
@shown_or_applied
def tags(
    workspace: Workspace,
    renames: tuple[tuple[str, str], ...],
    statuses: tuple[tuple[str, str], ...],
    steps: tuple[str, ...],
    projects_in: str | None,
) -> Migration:
    """Bring tags under the conventions, in frontmatter and body.

    \b
    merge   a flat project tag, #api, becomes #project/api
    add     a note with no project tag gets the one of its folder
    status  a tag such as #status/outdated becomes the `status` property

    All three steps are taken, unless you give --step, --rename or --status.
    """
    from stilltrue.migrate.tags import plan_tags

    return plan_tags(workspace.vault, dict(renames), dict(statuses), steps or None, projects_in)


@migrate.command(short_help="Fill in project, type, status and dates, and type the related links.")
@click.option("--project", metavar="NAME", help="Only the notes of this project or folder.")
@_projects_in_option
@shown_or_applied
def conventions(workspace: Workspace, project: str | None, projects_in: str | None) -> Migration:
    """Add `project`, `type`, `status`, `date` and `updated` where a tag, a folder, an opening line or git's
    history shows them, and turn `## Related` into typed `## Relations`.

    No value is guessed or overwritten, and no record becomes a living note. What cannot be told is listed
    by folder.
    """
    from stilltrue.migrate.conventions.planning import plan_conventions

    return plan_conventions(workspace.vault, workspace.repos, project, projects_in)


@migrate.command(short_help="Turn references such as `queue.rs:10` into anchors.")
@click.option(
    "--project", "projects", multiple=True, metavar="NAME", help="Only this project's notes. Repeatable."
)
@click.option(
    "--watch",
    type=click.Choice(WATCH_LEVELS, case_sensitive=False),
    default="body",
    show_default=True,
    help="How much of a change makes the new anchors fail.",
)
@click.option("--include-history", is_flag=True, help="Also logs, handovers and daily notes.")
@click.option("--include-anchored", is_flag=True, help="Also notes that have code_refs.")
@shown_or_applied
def refs(
    workspace: Workspace, projects: tuple[str, ...], watch: str, include_history: bool, include_anchored: bool
) -> Migration:
    """Turn references such as `queue.rs:10` into anchors.

    Each is read against the code of the day it was written, and pinned there, so the next reconcile flags
    what has changed since. What is ambiguous is skipped, and the prose stays as it is.
    """
    from stilltrue.migrate.refs.planning import plan_refs

    return plan_refs(
        workspace.vault,
        workspace.repos,
        projects=projects,
        watch=watch,
        include_history=include_history,
        include_anchored=include_anchored,
        progress=progress,
    )


@migrate.command(short_help="Repair moved paths, renamed symbols and line numbers in the notes' text.")
@click.option("--project", metavar="NAME", help="Only the notes of this project.")
@click.option("--likely", is_flag=True, help="Plan the likely fixes too, such as a new value. Read the diff.")
@shown_or_applied
def prose(workspace: Workspace, project: str | None, likely: bool) -> Migration:
    """Repair what is certain in living notes: a path that moved, a symbol that was only renamed, and a line
    number that a name beside it confirms. No other byte changes.
    """
    from stilltrue.migrate.prose import plan_prose

    return plan_prose(workspace.vault, workspace.repos, project, progress, likely)
