"""Scripted migrations: open a vault, build a plan, show it, apply it."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from stilltrue.actions.migrate import apply_migration
from stilltrue.config import expanded
from stilltrue.errors import StilltrueError as StilltrueError
from stilltrue.migrate.migration import Migration as Migration
from stilltrue.migrate.rename import plan_rename
from stilltrue.migrate.scope_names import DEFAULT_PATTERN, plan_scope_names
from stilltrue.migrate.scripted import BodyEdit, PropertyEdits, plan_edits
from stilltrue.migrate.tags import plan_tags
from stilltrue.note_history.days import GitDates as GitDates
from stilltrue.note_history.days import NoteDays
from stilltrue.vault.documents import is_note
from stilltrue.vault.frontmatter.splice import REMOVE as REMOVE
from stilltrue.vault.links.outgoing import link_sources, links_of
from stilltrue.vault.links.relations import relations
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.note import RELATIONS
from stilltrue.vault.note import Note as _StoredNote
from stilltrue.vault.vault import Vault as _Files
from stilltrue.workspace import Workspace, open_workspace

_AnyPath = str | os.PathLike[str]
_Key = TypeVar("_Key", bound=_AnyPath)  # as a Mapping takes only its exact type of key


class Note(NamedTuple):
    """A note as it was read. One with a `problem` has no properties, and no plan edits them."""

    path: str
    properties: dict[str, Any]
    body: str
    problem: str | None


class Link(NamedTuple):
    """A link, as Obsidian counts and resolves it."""

    source: str  # the path of the note or canvas that has it
    line: int
    target: str  # as written, without its label and fragment
    fragment: str
    opens: str | None  # None for a link that opens no file
    embed: bool
    relation: str | None


class Result(NamedTuple):
    written: tuple[str, ...]
    commit: str | None  # None when nothing changed, or the vault has no git
    warnings: tuple[str, ...]


class Vault:
    """Get one from `open_vault`. Each call reads the files afresh, and only `apply` writes."""

    def __init__(self, root: Path, repos: Sequence[Path]) -> None:
        self.root, self._repos = root, repos
        self._bodies_given: dict[str, str] = {}  # by `notes`, for a script to make new ones of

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
            notes = [
                Note(note.path, note.properties, note.body, str(note.problem) if note.problem else None)
                for note in workspace.vault.managed_notes()
            ]
        self._bodies_given = {note.path: note.body for note in notes}
        return notes

    def links(self) -> dict[str, list[Link]]:
        """The links of each note, by its path."""
        with self._reading() as workspace:
            files, resolver = workspace.vault, Resolver(workspace.vault.files)
            return {path: _links(files, resolver, path) for path in files.managed_paths}

    def backlinks(self) -> dict[str, list[Link]]:
        """The links to each note from other files, which may be templates, excluded notes or canvases."""
        with self._reading() as workspace:
            files, resolver = workspace.vault, Resolver(workspace.vault.files)
            found: dict[str, list[Link]] = {path: [] for path in files.managed_paths}
            for source in (path for path in link_sources(files) if files.real_path(path) == path):
                for link in _links(files, resolver, source):
                    if link.opens in found and link.opens != source:
                        found[link.opens].append(link)
            return found

    def git_dates(self) -> dict[str, GitDates]:
        """When each note was created and last updated, by its path."""
        with self._reading() as workspace:
            days = NoteDays(workspace.vault)
            return {path: days.of(path) for path in workspace.vault.managed_paths}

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

    def plan_conventions(self, *, project: str | None = None, projects_in: str | None = None) -> Migration:
        """Add the properties that the notes show, and turn `## Related` into `## Relations`."""
        from stilltrue.migrate.conventions.planning import plan_conventions

        with self._reading() as workspace:
            return plan_conventions(workspace.vault, workspace.repos, project, projects_in)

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
        return self.plan_bodies({}, properties=edits, message=message)

    def plan_bodies(
        self,
        edits: Mapping[_Key, str | Callable[[str], str]],
        *,
        properties: Mapping[_Key, PropertyEdits] | None = None,
        message: str = "Edit notes",
    ) -> Migration:
        """`edits` maps a note to its new body, or to a function that makes it from the old one."""
        bodies = {os.fsdecode(note): self._body_edit(edit) for note, edit in edits.items()}
        values = {os.fsdecode(note): each for note, each in (properties or {}).items()}
        with self._reading() as workspace:
            return plan_edits(workspace.vault, values, bodies, message)

    def _body_edit(self, edit: str | Callable[[str], str]) -> BodyEdit:
        def new_body(note: _StoredNote) -> str:
            if callable(edit):
                return edit(note.body)
            if note.body not in (edit, self._bodies_given.get(note.path, note.body)):
                raise StilltrueError(f"{note.path} has changed since `notes()` gave its body. Read it again.")
            return edit

        return new_body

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


def _links(files: _Files, resolver: Resolver, source: str) -> list[Link]:
    typed = relations(files.note(source)) if is_note(source) else []
    types = {(each.line, each.target): each.type for each in typed if each.type in RELATIONS}
    links = []
    for link in links_of(files, source):
        opened = resolver.resolve(link.target, source)
        # A property's relation has the line of its key.
        line = files.note(source).line(link.key[0]) if link.key and types else link.line
        relation = types.get((line, link.target))
        opens = opened and files.real_path(opened)
        links.append(Link(source, link.line, link.target, link.fragment, opens, link.embed, relation))
    return links


def open_vault(path: _AnyPath | None = None, *, repos: _AnyPath | Sequence[_AnyPath] = ()) -> Vault:
    """What is not given is found as the command line finds it."""
    folders = [Path(folder) for folder in ([repos] if isinstance(repos, str | os.PathLike) else repos)]
    with open_workspace(None if path is None else Path(path), folders) as workspace:
        return Vault(workspace.root, [expanded(folder).resolve() for folder in folders])
