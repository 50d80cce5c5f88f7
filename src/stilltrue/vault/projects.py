"""The projects of a vault: those that its notes name, and the folders under `projects/`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from stilltrue.errors import StilltrueError
from stilltrue.paths import folded, folders_of
from stilltrue.patterns import regex
from stilltrue.vault.note import Note, is_project_tag
from stilltrue.wording import listed

FILING_PROPERTIES = ("project", "tags", "repo")  # with its path, all that tells a note's projects

_NOT_IN_A_TAG = regex(r"[^\w/-]+")
_PROJECT_FOLDER = regex(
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


class Projects:
    def __init__(self, notes: Iterable[Note]) -> None:
        self._notes = list(notes)
        self._names: dict[str, str] = {}
        folders = set()
        for note in self._notes:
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

    def members(self, name: str) -> list[Note]:
        """What every `--project` takes: a project's notes, or a folder's. StilltrueError if there is none."""
        key = project_key(name.rstrip("/"))
        if found := [note for note in self._notes if key and key in map(project_key, self._claims(note))]:
            return found
        known = f"The projects are:{listed(self.names, 50)}" if self._names else "Give the name of a folder."
        raise StilltrueError(f"No note has the project `{name}`. {known}")

    def _claims(self, note: Note) -> list[str]:
        """Its own project and each other that it names. A note of no project goes by its repo and folders."""
        if not (own := self.of(note)):
            return [note.word("repo"), *note.path.split("/")[:-1], *folders_of([note.path])]
        return [own, *note.words("project"), *(tag.split("/")[1] for tag in note.tags if is_project_tag(tag))]
