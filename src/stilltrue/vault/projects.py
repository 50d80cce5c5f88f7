"""The projects of a vault: those that its notes name, and the folders under `projects/`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from stilltrue.vault.note import Note, is_project_tag
from stilltrue.vault.vault import folded

_NOT_IN_A_TAG = re.compile(r"[^\w/-]+")
_PROJECT_FOLDER = re.compile(
    r"(?:^|/)(?:\d+[ ._-]+)?projects/(?!_?(?:archive[sd]?|attachments|assets|templates)/)([^/]+)/",
    re.IGNORECASE,
)


def project_tag(project: str) -> str:
    return "/".join(
        ["project", *filter(None, (_NOT_IN_A_TAG.sub("-", part).strip("-") for part in project.split("/")))]
    )


@lru_cache(maxsize=2**12)
def project_key(name: str) -> str:
    """A project's name without the differences between a folder, a tag and a property."""
    return _NOT_IN_A_TAG.sub("-", folded(name)).replace("_", "-").strip("-")


def project_keys(note: Note, own: str) -> set[str]:
    """Of the note's own project, and of every other that it names in `project` or a tag."""
    tagged = (tag.split("/")[1] for tag in note.tags if is_project_tag(tag))
    return set(map(project_key, (own, *note.words("project"), *tagged)))


class Projects:
    def __init__(self, notes: Iterable[Note]) -> None:
        self._names: dict[str, str] = {}
        folders = set()
        for note in notes:
            if project := note.project:
                self._names.setdefault(project_key(project), project)
            folders.update(_PROJECT_FOLDER.findall(note.path))
        for folder in sorted(folders):
            self._names.setdefault(project_key(folder), folder)
        self._names.pop("", None)

    @property
    def names(self) -> list[str]:
        return sorted(self._names.values())

    def named(self, name: str) -> str | None:
        """The project's name as the vault spells it."""
        return self._names.get(project_key(name))

    def around(self, path: str) -> str | None:
        """The project that gives its name to one of the folders of `path`."""
        folders = [*_PROJECT_FOLDER.findall(path), *path.split("/")[:-1]]
        return next(filter(None, map(self.named, folders)), None)

    def of(self, note: Note) -> str | None:
        return self.named(note.project) or self.around(note.path)

    def holds(self, project: str, note: Note) -> bool:
        """Also where it is the second project that the note names."""
        return project_key(project) in project_keys(note, self.of(note) or "")
