"""The vault's projects: the tag of each, and the one that a note belongs to."""

import re
from collections import Counter

from stilltrue.errors import StilltrueError
from stilltrue.migrate.destinations import folders_of
from stilltrue.vault.note import Note
from stilltrue.vault.tags import is_tag_name
from stilltrue.vault.vault import Vault, folded

PREFIX = "project/"
_PROJECTS_FOLDER = re.compile(r"[\W\d_]*projects", re.IGNORECASE)  # also `10 Projects`, `1-projects`
_PREFIXED = re.compile(r"(?:projects?/|project[-_])([^/]+)", re.IGNORECASE)
_NOT_PROJECTS = frozenset({"archive", "archives", "archived", "attachments", "assets", "templates"})


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "-", folded(name)).strip("-")


class Projects:
    """A project is a folder under the projects folder, a `project` property or a `project/x` tag."""

    def __init__(self, vault: Vault, notes: list[Note], parent: str | None) -> None:
        folders = folders_of(note.path for note in notes)
        parents = _parents(folders, parent)
        self._folders = {
            folder: name
            for folder in folders
            for above, _, name in [folder.rpartition("/")]
            if above in parents and _key(name) not in _NOT_PROJECTS
        }
        self.has_parent = bool(parents)
        # The spelling that the vault uses most, else the folder's.
        tags = Counter(tag for note in notes for tag in note.tags if tag.lower().startswith(PREFIX))
        spellings = [tag.split("/")[1] for tag in sorted(tags, key=lambda tag: (-tags[tag], tag))]
        named = [*self._folders.values(), *(note.project for note in notes if note.word("project"))]
        named += [project for repo in vault.config.repos.values() for project in repo.projects]
        self._names: dict[str, str] = {}
        for name in (
            *spellings,
            *sorted(name.lower() if is_tag_name(name) else _key(name) for name in named),
        ):
            if _key(name) and "/" not in name and is_tag_name(PREFIX + name):
                self._names.setdefault(_key(name), name)

    def merged(self, tag: str) -> str:
        """The project tag that `tag` stands for, else `tag`."""
        prefixed = _PREFIXED.fullmatch(tag)
        project = None if "/" in tag else self._tag(tag)
        project = project or (self._tag(prefixed[1]) if prefixed else None)
        return project if project and folded(project) != folded(tag) else tag

    def tag_of(self, note: Note) -> str | None:
        """From the note's `project`, else from its folder."""
        if note.get("project"):
            is_several = isinstance(note.get("project"), list) and len(note.get("project")) > 1
            return None if is_several else self._tag(note.project)
        steps = note.path.split("/")[:-1]
        for depth, name in enumerate(steps, 1):
            if (not self.has_parent or "/".join(steps[:depth]) in self._folders) and (tag := self._tag(name)):
                return tag
        return None

    def _tag(self, name: str) -> str | None:
        known = self._names.get(_key(name))
        return known and PREFIX + known


def _parents(folders: set[str], given: str | None) -> set[str]:
    if given is None:
        found = {folder for folder in folders if _PROJECTS_FOLDER.fullmatch(folder.rpartition("/")[2])}
        depth = min((folder.count("/") for folder in found), default=0)
        return {folder for folder in found if folder.count("/") == depth}
    wanted = folded(given.removeprefix("./").strip("/"))
    parents = {""} if wanted in ("", ".") else {folder for folder in folders if folded(folder) == wanted}
    if not parents:
        raise StilltrueError(f"No notes are under `{given}`. Give the folder that holds the project folders.")
    return parents
