"""Plan the files in `.stilltrue/` that several machines add lines to."""

from collections.abc import Iterable

from stilltrue.changes.plan import Change
from stilltrue.prose.stored_moves import MOVES_FILE, moves_text, stored_moves
from stilltrue.review.marks import JudgedNote
from stilltrue.vault.vault import Vault

_ATTRIBUTES_FILE, _ATTRIBUTES = ".stilltrue/.gitattributes", b"*.jsonl merge=union\n"


def plan_line_file(vault: Vault, path: str, data: bytes) -> list[Change]:
    """Write such a file, and have git keep the lines of both sides when it merges."""
    changes = [Change(path, vault.read(path), data)]
    if vault.read(_ATTRIBUTES_FILE) is None:
        changes.append(Change(_ATTRIBUTES_FILE, None, _ATTRIBUTES))
    return changes


def plan_moves(vault: Vault, notes: Iterable[JudgedNote]) -> list[Change]:
    """Add the moves between repos that this run has followed. One that is stored stays, as it is history."""
    stored, followed = {*stored_moves(vault)}, {move for judged in notes for move in judged.prose.moves}
    return [] if followed <= stored else plan_line_file(vault, MOVES_FILE, moves_text(stored | followed))
