"""Scripted migrations: open a vault, build a plan, show it, apply it."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from stilltrue.actions.migrate import apply_migration
from stilltrue.config import expanded
from stilltrue.errors import StilltrueError as StilltrueError
from stilltrue.migrate.migration import Migration as Migration
from stilltrue.migrate.properties import PropertyEdits, plan_properties
from stilltrue.migrate.rename import plan_rename
from stilltrue.migrate.scope_names import DEFAULT_PATTERN, plan_scope_names
from stilltrue.migrate.tags import plan_tags
from stilltrue.vault.frontmatter.splice import REMOVE as REMOVE
from stilltrue.workspace import Workspace, open_workspace

_AnyPath = str | os.PathLike[str]
_Key = TypeVar("_Key", bound=_AnyPath)  # as a Mapping takes only its exact type of key


class Note(NamedTuple):
    """A note as it was read. One with a `problem` has no properties, and no plan edits them."""

    path: str
    properties: dict[str, Any]
    body: str
    problem: str | None


class Result(NamedTuple):
    written: tuple[str, ...]
    commit: str | None  # None when nothing changed, or the vault has no git
    warnings: tuple[str, ...]


class Vault:
    """Get one from `open_vault`. Each call reads the files afresh, and only `apply` writes."""

    def __init__(self, root: Path, repos: Sequence[Path]) -> None:
        self.root, self._repos = root, repos

    @contextmanager
    def _reading(self) -> Iterator[Workspace]:
        try:
            with open_workspace(self.root, self._repos) as workspace:
                yield workspace
        except OSError as error:
            raise StilltrueError(f"{error.filename or self.root}: {error.strerror}.") from error

    def notes(self) -> list[Note]:
        """Every note but the templates and the excluded ones."""
        with self._reading() as workspace:
            return [
                Note(note.path, note.properties, note.body, str(note.problem) if note.problem else None)
                for note in workspace.vault.managed_notes()
            ]

    def plan_rename(self, names: Mapping[_Key, _AnyPath], *, keep_alias: bool = False) -> Migration:
        """`names` maps each note, attachment or folder to its new path."""
        with self._reading() as workspace:
            pairs = [(os.fsdecode(old), os.fsdecode(new)) for old, new in names.items()]
            return plan_rename(workspace.vault, pairs, keep_alias)

    def plan_scope_names(
        self, *names: str, pattern: str = DEFAULT_PATTERN, own_project: bool = False, keep_alias: bool = False
    ) -> Migration:
        """Give every file with one of these names a name of its own."""
        with self._reading() as workspace:
            return plan_scope_names(workspace.vault, names, pattern, own_project, keep_alias)

    def plan_tags(
        self,
        *,
        rename: Mapping[str, str] | None = None,
        status: Mapping[str, str] | None = None,
        steps: Collection[Literal["merge", "add", "status"]] | None = None,
        projects_in: str | None = None,
    ) -> Migration:
        """All steps, unless `steps`, `rename` or `status` is given."""
        with self._reading() as workspace:
            return plan_tags(
                workspace.vault, rename, status, [steps] if isinstance(steps, str) else steps, projects_in
            )

    def plan_refs(
        self,
        *,
        projects: Sequence[str] = (),
        watch: Literal["body", "claims", "signature", "exists", "none"] = "body",
        include_history: bool = False,
        include_anchored: bool = False,
    ) -> Migration:
        """Turn references such as `queue.rs:10` into anchors."""
        from stilltrue.migrate.refs.planning import plan_refs

        with self._reading() as workspace:
            return plan_refs(
                workspace.vault,
                workspace.repos,
                projects=[projects] if isinstance(projects, str) else projects,
                watch=watch,
                include_history=include_history,
                include_anchored=include_anchored,
            )

    def plan_properties(
        self, edits: Mapping[_Key, PropertyEdits], *, message: str = "Edit properties"
    ) -> Migration:
        """`edits` maps a note to its new values. A tuple reaches inside a property, and REMOVE deletes."""
        with self._reading() as workspace:
            by_name = {os.fsdecode(note): values for note, values in edits.items()}
            return plan_properties(workspace.vault, by_name, message)

    def apply(
        self, migration: Migration, *, backend: Literal["auto", "obsidian", "builtin"] = "auto"
    ) -> Result:
        """Make all of the plan or none, as one commit. Refuses a plan that the vault has outgrown."""
        if backend not in ("auto", "obsidian", "builtin"):
            raise StilltrueError(f"There is no backend `{backend}`. Choose from auto, obsidian, builtin.")
        # git would refuse it after the files are written, and again at each later run.
        if not migration.message.strip() or "\0" in migration.message:
            raise StilltrueError("The plan's `message` cannot be a commit's. Give it a few words.")
        with self._reading() as workspace:
            _, outcome = apply_migration(workspace, lambda: migration.renewed(workspace.vault), backend)
        return Result(tuple(outcome.written), outcome.commit, tuple(outcome.warnings))


def open_vault(path: _AnyPath | None = None, *, repos: _AnyPath | Sequence[_AnyPath] = ()) -> Vault:
    """What is not given is found as the command line finds it."""
    folders = [Path(folder) for folder in ([repos] if isinstance(repos, str | os.PathLike) else repos)]
    with open_workspace(None if path is None else Path(path), folders) as workspace:
        return Vault(workspace.root, [expanded(folder).resolve() for folder in folders])
