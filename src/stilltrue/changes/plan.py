"""What a feature wants written, as a value."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stilltrue.errors import StilltrueError, TextError
from stilltrue.paths import composed, folded
from stilltrue.vault.frontmatter.splice import Edits, splice
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault


class Change(NamedTuple):
    """Replace a file's bytes, provided that it still holds `old`. With `old` None, create it."""

    path: str
    old: bytes | None
    new: bytes

    def diff(self) -> Iterator[str]:
        from stilltrue.changes.line_diff import hunks

        old, new = ((data or b"").decode(errors="replace").splitlines() for data in (self.old, self.new))
        if old != new:
            yield "--- /dev/null" if self.old is None else f"--- a/{self.path}"
            yield f"+++ b/{self.path}"
            yield from hunks(old, new)


class Move(NamedTuple):
    """Give one file a path that is free. No move of a plan starts where another ends."""

    old: str
    new: str

    @property
    def is_respelling(self) -> bool:
        """True when a Mac's disk takes both paths for one."""
        return folded(self.old) == folded(self.new)


class Plan(NamedTuple):
    message: str  # of the commit
    changes: tuple[Change, ...]  # a file that moves is named by its old path
    moves: tuple[Move, ...] = ()  # only `Writer.migrate` makes these
    keeps_message: bool = False  # in an empty commit, where none of the files can be committed


def title_for_commit(vault: Vault, note: Note) -> str:
    """An untracked or ignored note's title is private."""
    tracked = map(composed, vault.checkout.committed_blobs()) if vault.checkout else ()
    return note.title if composed(vault.real_path(note.path)) in tracked else "a note"


def contents(changes: Iterable[Change]) -> dict[str, bytes | None]:
    """For `Vault.after`."""
    return {change.path: change.new for change in changes}


def edit_properties(note: Note, edits: Edits) -> Change:
    """For commands about one note, where a note that cannot be edited ends the job."""
    if note.problem:
        raise StilltrueError(f"{note.problem}.")
    try:
        return Change(note.path, note.data, splice(note.text, edits).encode())
    except TextError as error:
        raise StilltrueError(f"{error.at(note.path)}.") from error
