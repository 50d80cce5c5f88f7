"""Hand a migration to the writer, with Obsidian to make its moves where that is wanted and safe."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from stilltrue.actions.writes import locked
from stilltrue.changes.outcome import Outcome
from stilltrue.changes.plan import Change, Plan
from stilltrue.changes.writer import Writer, migration_obstacle
from stilltrue.errors import StilltrueError
from stilltrue.migrate.migration import Migration
from stilltrue.obsidian.connection import connect
from stilltrue.vault.links.outgoing import link_sources, links_of
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.vault import Vault
from stilltrue.wording import listed
from stilltrue.workspace import Workspace

if TYPE_CHECKING:
    from stilltrue.obsidian.client import Client


def preview_migration(workspace: Workspace, migration: Migration) -> Outcome:
    """Nothing is written. Its warning says why the plan could not be applied as it stands."""
    obstacle = migration_obstacle(workspace.root, workspace.vault.checkout, migration.plan)
    return Outcome(warnings=[obstacle] if obstacle else [])


def apply_migration(
    workspace: Workspace,
    planner: Callable[[], Migration],
    backend: str,
    warn: Callable[[str], None] | None = None,
) -> tuple[Migration, Outcome]:
    """`warn` hears at once of an interrupted migration that was settled, as `planner` may yet fail."""
    with locked(workspace) as writer:
        while warn and writer.outcome.warnings:
            warn(writer.outcome.warnings.pop(0))
        migration, vault = planner(), workspace.vault
        if client := _app(writer, vault, backend) if migration.moves else None:
            plan = _with_bystanders(vault, migration)
            if backend == "obsidian" or not migration_obstacle(vault.root, vault.checkout, plan):
                return migration, writer.migrate(plan, client, _link_check(vault, plan))
        return migration, writer.migrate(migration.plan)


def _app(writer: Writer, vault: Vault, backend: str) -> "Client | None":
    if vault.obsidian_settings("app.json").get("alwaysUpdateLinks") is not True:
        if backend == "obsidian":
            raise StilltrueError(
                "Obsidian would stop at a dialog, as `alwaysUpdateLinks` is off. Turn on Settings > "
                "Files and links > Automatically update internal links, or use `--backend builtin`."
            )
        return None
    connection = connect(vault.root, backend)
    writer.outcome.warnings += connection.warnings
    return connection.client


def _with_bystanders(vault: Vault, migration: Migration) -> Plan:
    """Files that the app may rewrite join the plan unchanged, so that they can be put back."""
    unchanged = (Change(path, data := vault.read(path), data or b"") for path in migration.bystanders)
    return migration.plan._replace(changes=(*migration.changes, *unchanged))


def _link_check(vault: Vault, plan: Plan) -> Callable[[], None]:
    moved = dict(plan.moves)
    written = {moved.get(change.path, change.path): change.new for change in plan.changes}
    planned = _opened(vault.after({**dict.fromkeys(moved), **dict.fromkeys(moved.values(), b""), **written}))

    def check() -> None:
        found = _opened(Vault(vault.root, vault.cache))
        # In a note that the plan does not touch, a link more or fewer is a person's doing.
        compared = (
            path for path in planned if path in written or len(found.get(path, ())) == len(planned[path])
        )
        if wrong := [path for path in compared if found.get(path, []) != planned[path]]:
            raise StilltrueError(
                "After Obsidian's rename, links in these files open other files than planned. "
                "Use `--backend builtin`:" + listed(wrong)
            )

    return check


def _opened(vault: Vault) -> dict[str, list[str | None]]:
    resolver = Resolver(vault.files)
    return {
        source: [resolver.resolve(link.target, source) for link in links_of(vault, source)]
        for source in link_sources(vault)
    }
