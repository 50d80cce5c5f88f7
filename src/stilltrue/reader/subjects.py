"""Which notes a reader may be given, and the repos that each is about."""

from typing import NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key
from stilltrue.progress import Progress
from stilltrue.prose.answers import HistoryQuestions
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.text.records import is_record
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.note import Note, conflict_line
from stilltrue.vault.vault import Vault


class Subject(NamedTuple):
    note: Note
    repos: list[Repo]  # none if it is about no code that this machine has

    @property
    def names_code(self) -> bool:
        return "`" in self.note.text or bool(self.note.get("code_refs"))


def subjects_of(vault: Vault, repos: Repos, named: list[Note], progress: Progress) -> list[Subject]:
    """Return the living notes. One that git ignores is private, and among them only if it is `named`."""
    notes = [note for note in vault.audited_notes() if not note.problem and not conflict_line(note.text)]
    ignored = set(vault.checkout.ignored([note.path for note in notes]) if vault.checkout else ())
    ignored -= {note.path for note in named}
    notes = [note for note in notes if note.path not in ignored and not is_record(note, vault)]
    questions = HistoryQuestions(vault, repos)
    places = questions.places
    homes = {note.path: places.home(note) for note in notes}
    with_code = {repo_key(code.repo.name): code.repo for code in places.all if code.has_code}
    names = {path: [code.repo.name for code in home.logs] for path, home in homes.items()}
    unplaced = [note for note in notes if not names[note.path] and not homes[note.path].absent]
    if len(with_code) == 1:
        names |= {note.path: list(with_code) for note in unplaced}
    elif unplaced:
        names |= questions.ask(unplaced, _tied_repos, lambda answer, *_: answer, progress)
    subjects = []
    for note in notes:
        keys = dict.fromkeys(
            map(repo_key, [*names[note.path], *(anchor.repo for anchor in read_anchors(note))])
        )
        subjects.append(Subject(note, [with_code[key] for key in keys if key in with_code]))
    return subjects


def _tied_repos(context: NoteContext) -> list[str]:
    return [code.repo.name for code in context.tied]
