"""Tell whether a person has dismissed a doubt.

A dismissal names the doubt and what the code said at the time, so accepting a limit of 4 does not accept a
later 0. One without that second part, as release 0.3 wrote them, holds until `reconcile` completes it.
"""

from collections.abc import Collection
from typing import TYPE_CHECKING

from stilltrue.vault.documents import is_readme_or_agent_file, is_shown
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import DISMISSAL, DISMISSED

if TYPE_CHECKING:
    from stilltrue.prose.doubt import Doubt
    from stilltrue.vault.vault import Vault

DISMISSALS_FOLDER = ".stilltrue/dismissed/"


def doubt_key(doubt: "Doubt") -> str:
    """Return the word that a note stores for a doubt: `3fa9c1d2`, or with a state `3fa9c1d2.07be`."""
    return f"{doubt.id}.{doubt.state}" if doubt.state else doubt.id


def id_of(key: str) -> str:
    return key.partition(".")[0]


def dismissals(note: Note) -> set[str]:
    """Return the keys in the note's `dismissed`."""
    return set(DISMISSAL.findall(" ".join(note.words(DISMISSED))))


def dismissals_file(note: Note) -> str:
    """Return the path of the file that holds the dismissals of a note that takes no marks."""
    return f"{DISMISSALS_FOLDER}{note.path}.txt"


def listed_dismissals(note: Note, vault: "Vault") -> set[str]:
    """Return the keys in that file."""
    if is_shown(note.path) and not is_readme_or_agent_file(note.path):
        return set()
    return set((vault.read(dismissals_file(note)) or b"").decode("utf-8-sig", errors="replace").split())


def all_dismissals(note: Note, vault: "Vault") -> set[str]:
    return dismissals(note) | listed_dismissals(note, vault)


def is_dismissed(doubt: "Doubt", keys: Collection[str]) -> bool:
    """Whether the doubt was accepted, or another reading of the same change was."""
    return any(key in keys or id_of(key) in keys for key in (doubt_key(doubt), *doubt.other_readings))
