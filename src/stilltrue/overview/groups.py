"""What a note is counted under: its project, or else a folder. `--project` takes either name."""

from collections import Counter
from collections.abc import Sequence

from stilltrue.vault.note import Note
from stilltrue.vault.projects import Projects

TOP_FOLDER = "/"
_FEW_NOTES, _MOST_SUBFOLDERS = 20, 30


class Groups:
    def __init__(self, notes: Sequence[Note], living: Sequence[Note]) -> None:
        self._projects = Projects(notes)
        self._crowded = _crowded([note.path for note in living if not self._projects.of(note)])

    def of(self, note: Note) -> str:
        return self._projects.of(note) or self.around(note.path)

    def around(self, path: str) -> str:
        """For a note of which only the path is known."""
        folder = _first_below(path, self._crowded)
        return self._projects.around(path) or folder.removesuffix("/") or TOP_FOLDER


def _crowded(paths: list[str]) -> str:
    """The deepest folder with most of these notes. As one group it would say nothing, so it is divided."""
    folder = ""
    while paths:
        [(child, count)] = Counter(_first_below(path, folder) for path in paths).most_common(1)
        inside = {_first_below(path, child) for path in paths if path.startswith(child)}
        if child == folder or count <= max(len(paths) / 2, _FEW_NOTES) or len(inside) > _MOST_SUBFOLDERS:
            break
        folder = child
    return folder


def _first_below(path: str, crowded: str) -> str:
    """The first folder of `path` that is neither `crowded` nor above it, or else its own. With its `/`."""
    folder = ""
    for name in path.split("/")[:-1]:
        folder += f"{name}/"
        if not crowded.startswith(folder):
            break
    return folder
