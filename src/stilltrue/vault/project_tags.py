"""The tag of each project, and the other tags that stand for it."""

import re
from collections import Counter

from stilltrue.errors import StilltrueError
from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.vault.note import Note, is_project_tag
from stilltrue.vault.projects import Projects, project_key, project_tag

_PREFIXED = regex(r"(?:projects?/|project[-_])([^/]+)", re.IGNORECASE)


def is_bare(tag: str) -> bool:
    """True for `api`, and false for `project-api`, which can only mean a project."""
    return not _PREFIXED.fullmatch(tag)


class ProjectTags:
    """`parent` names a folder whose folders are projects too, beside those that the vault shows."""

    def __init__(self, notes: list[Note], parent: str | None = None) -> None:
        self._projects = Projects(notes)
        self._folders = {} if parent is None else _folders_under(parent, notes)
        self._folder_names = {project_key(name): name for name in sorted(self._folders.values())}
        used = Counter(tag for note in notes for tag in note.tags if is_project_tag(tag))
        self._usual: dict[str, str] = {}
        for tag in sorted(used, key=lambda tag: (-used[tag], tag)):
            self._usual.setdefault(project_key(tag), tag)

    def meant_by(self, tag: str) -> str | None:
        """The project tag of which `tag` is another spelling: `api`, `project-api`, `project/my_api`."""
        prefixed = _PREFIXED.fullmatch(tag)
        meant = None if "/" in tag else self._tag(tag)
        meant = meant or (self._tag(prefixed[1]) if prefixed else None)
        return meant if meant and folded(meant) != folded(tag) else None

    def may_be_topic(self, tag: str, own: str | None) -> bool:
        """On a note of the project `billing`, the tag `api` is a topic, even if a project has that name."""
        return own not in (None, self.meant_by(tag)) and is_bare(tag)

    def of(self, note: Note) -> str | None:
        """From the note's `project` or its project tag, else from its folder."""
        if len(note.words("project")) > 1:
            return None
        return self._tag(
            note.project or self._folders.get(note.path) or self._projects.around(note.path) or ""
        )

    def _tag(self, name: str) -> str | None:
        project = self._projects.named(name) or self._folder_names.get(project_key(name))
        if not project or not project_key(project):
            return None
        return self._usual.get(project_key(project_tag(project)), project_tag(project))


def _folders_under(parent: str, notes: list[Note]) -> dict[str, str]:
    """For each note that is in one, the name of its folder directly under `parent`."""
    steps = [folded(step) for step in parent.split("/") if step not in ("", ".")]
    folders = {
        note.path: path[len(steps)]
        for note in notes
        if len(path := note.path.split("/")) > len(steps) + 1
        and list(map(folded, path[: len(steps)])) == steps
    }
    if not folders:
        raise StilltrueError(f"No folder of notes is under `{parent}`. Give the one that holds the projects.")
    return folders
