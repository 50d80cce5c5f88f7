"""Search before creating: the notes that a new one would duplicate."""

from collections.abc import Callable

from stilltrue.twins.pairs import Twins, is_clipping, may_have_twins
from stilltrue.twins.subjects import read_subject
from stilltrue.vault.note import Note
from stilltrue.vault.projects import Projects, project_key
from stilltrue.vault.titles import REVISED_TYPES, Title, Vocabulary
from stilltrue.vault.vault import Vault

Likeness = Callable[[str, list[str]], list[float]]  # of one title to others, in meaning

_LEAST_OVERLAP = 0.7
_LEAST_COSINE = 0.8
_DISTINCTIVE_WORDS = 3  # a shorter title, such as "Deploy runbook", belongs in every project


def similar_notes(vault: Vault, new: Note) -> list[Note]:
    """The twins that `lint` would find of a note that is not written yet, then the notes of a like title."""
    notes = [*filter(may_have_twins, vault.managed_notes()), new]
    pairs = Twins(vault, notes).pairs(of=len(notes) - 1) if may_have_twins(new) else ()
    found = [*(notes[first] for first, _, _ in pairs), *like_titled(vault, new)]
    return list({note.path: note for note in found}.values())


def like_titled(vault: Vault, new: Note, likeness: Likeness | None = None) -> list[Note]:
    """The closest first. Retired notes count too: a decision that was reversed is worth knowing of."""
    wanted = read_subject(new.title).title
    if not wanted.words:  # every feature has its `QA report`
        return []
    notes = [note for note in vault.managed_notes() if is_clipping(note) == is_clipping(new)]
    names = [(note, name) for note in notes for name in {note.title, note.name, *note.aliases}]
    named = [(note, read_subject(name).title) for note, name in names]
    cosines = likeness(new.title, [name for _, name in names]) if likeness else [0] * len(names)
    vocabulary = Vocabulary([wanted, *(name for _, name in named)])
    projects = Projects(vault.managed_notes())
    overlaps: dict[str, float] = {}
    for (note, name), cosine in zip(named, cosines, strict=True):
        overlap = vocabulary.overlap(wanted, name)
        is_close = overlap >= _LEAST_OVERLAP or _is_other_figure(wanted, name, note)
        is_close = is_close or (cosine >= _LEAST_COSINE and _figures(wanted) == _figures(name))
        if not is_close or _is_other_entry(wanted, name, note):
            continue
        theirs = projects.of(note)
        is_elsewhere = new.project and theirs and project_key(new.project) != project_key(theirs)
        if not is_elsewhere or (overlap == 1 and len(wanted.words) >= _DISTINCTIVE_WORDS):
            overlaps[note.path] = max(overlap, overlaps.get(note.path, 0))
    return [vault.note(path) for path in sorted(overlaps, key=lambda path: -overlaps[path])]


def _figures(title: Title) -> list[str]:
    """A sentence model hardly tells them apart."""
    return [word for word in title.words if not word.isalpha()]


def _is_other_figure(wanted: Title, name: Title, note: Note) -> bool:
    """A cap at 500 reopens the decision for a cap at 100, but sprint 13 does not reopen sprint 12."""
    ours, theirs = ([word for word in title.words if not word[0].isdigit()] for title in (wanted, name))
    return len(ours) > 1 and ours == theirs and note.type in REVISED_TYPES


def _is_other_entry(wanted: Title, name: Title, note: Note) -> bool:
    """Today's handover or incident does not duplicate last week's."""
    both_dated = wanted.edition[:1].isdigit() and name.edition[:1].isdigit()
    return both_dated and wanted.edition != name.edition and note.type not in REVISED_TYPES
