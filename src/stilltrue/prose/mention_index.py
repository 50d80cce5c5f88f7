"""The files and symbols that notes mention, kept by file for a quick answer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.cache import digest
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key
from stilltrue.progress import Progress, no_progress
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

if TYPE_CHECKING:
    from stilltrue.codebase.relations import Code
    from stilltrue.prose.answers import HistoryQuestions


class MentionTarget(NamedTuple):
    """A mention, with a file or symbol that it names."""

    path: str  # of the note
    record: bool
    line: int
    text: str
    sentence: str
    repo: str
    file: str  # or a folder; for code that is gone, where it was last
    symbol: str | None  # its `Symbol.name`
    is_resolved: bool  # else the file only holds the word, once held the symbol, or is a note: not shown

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if key != "is_resolved"}


def targets_of(
    vault: Vault, repos: Repos, notes: Iterable[Note], progress: Progress = no_progress, as_audit: bool = True
) -> list[MentionTarget]:
    """The resolved mentions of these notes, in the order of their text.

    `as_audit` reads a living note in full. That is free after an audit, and else takes twice as long.
    """
    found = _targets(vault, repos, list(notes), progress, as_audit=as_audit)
    return [target for target in found if target.is_resolved]


def naming_code(
    questions: "HistoryQuestions", notes: list[Note], progress: Progress, every: bool
) -> set[str]:
    """The paths of the notes that have a resolved mention. Unless `every`, it stops at each note's first."""
    found = _targets(questions.vault, questions.repos, notes, progress, every, questions=questions)
    return {target.path for target in found if target.is_resolved}


def _targets(
    vault: Vault,
    repos: Repos,
    notes: list[Note],
    progress: Progress,
    every: bool = True,
    repo: Repo | None = None,
    about: "Code | None" = None,
    as_audit: bool = True,
    questions: "HistoryQuestions | None" = None,
) -> Iterator[MentionTarget]:
    """With a repo, or some of its code, the notes and mentions that cannot lead there are left out."""
    from stilltrue.prose.answers import HistoryQuestions
    from stilltrue.prose.binding.targets import all_targets, first_targets, moved_rows
    from stilltrue.prose.leads import Leads
    from stilltrue.prose.text.mentions import read_mentions
    from stilltrue.prose.text.records import is_record

    questions = questions or HistoryQuestions(vault, repos)
    notes = [note for note in notes if not note.problem]
    notes = questions.about(repo, notes) if repo else notes
    if repo and about:
        leads = Leads(repo.name, questions.lineage(repo, about, notes, progress))
        nearby = {note.path: leads.nearby(note, vault.cache) for note in notes}
        chosen = {path: [*filter(leads.includes, found)] for path, found in nearby.items()}
        notes = [note for note in notes if chosen[note.path]]
        answers = questions.ask(notes, leads.question, moved_rows, progress, chosen, nearby)
    else:
        chosen = read_mentions(
            [note for note in notes if not as_audit or is_record(note, vault)], vault.cache
        )
        notes = [note for note in notes if chosen.get(note.path, True)]
        answers = questions.ask(notes, all_targets if every else first_targets, moved_rows, progress, chosen)
    around, folder = repos.around(vault.root), vault.checkout.prefix if vault.checkout else ""
    own = {(around.name, folder + path) for path in vault.note_paths} if around else set()
    for note in (note for note in notes if answers[note.path]):
        record = is_record(note, vault)
        for target in (MentionTarget(note.path, record, *row) for row in answers[note.path]):
            # To name another note is not to mention code, though a diff that moves it makes the path false.
            yield target._replace(is_resolved=False) if (target.repo, target.file) in own else target


class MentionIndex:
    """The mentions of one repo's code.

    Asking reads only the cache, so it answers as of the last `refresh`.
    """

    def __init__(self, vault: Vault, repo: Repo, records: bool = True, about: "Code | None" = None) -> None:
        """It is far quicker to build without the records, or `about` one file or symbol alone."""
        self._vault, self._repo, self._records, self._about = vault, repo, records, about
        self._key = f"targets {vault.storage.name} {repo_key(repo.name)} {records} {digest(repr(about))} "
        kept: tuple[str, frozenset[str]] = vault.cache.get(self._key) or ("", frozenset())
        self._stamp, self._files = kept

    @property
    def is_cold(self) -> bool:
        return not self._stamp

    def is_current(self, repos: Repos) -> bool:
        return not self.is_cold and self._stamp == self._stamp_now(repos)

    def _stamp_now(self, repos: Repos) -> str:
        vault = self._vault
        head = (vault.checkout and vault.checkout.head()) or ""
        contents = (part for note in vault.managed_notes() for part in (note.path, note.data))
        names = (repo.name for repo in repos.all)
        return digest(self._repo.revision.commit, head, repr(vault.config), *names, *contents)

    def refresh(self, repos: Repos, progress: Progress = no_progress) -> "MentionIndex":
        """Bring it up to date. That costs reading the notes, and then what has changed."""
        vault, stamp = self._vault, self._stamp_now(repos)
        if stamp == self._stamp:
            return self
        from stilltrue.prose.text.records import is_record

        notes = [note for note in vault.managed_notes() if self._records or not is_record(note, vault)]
        by_file = defaultdict(list)
        for target in _targets(vault, repos, notes, progress, repo=self._repo, about=self._about):
            if target.repo == self._repo.name and (not self._about or self._about.path == target.file):
                by_file[target.file].append(tuple(target))
        for file, rows in by_file.items():
            vault.cache.put(self._key + file, rows)
        self._stamp, self._files = stamp, frozenset(by_file)
        vault.cache.put(self._key, (self._stamp, self._files))
        return self

    def at(self, file: str) -> list[MentionTarget]:
        """The mentions that may bear on one file, resolved or not."""
        rows = self._vault.cache.get(self._key + file) if file in self._files else None
        return [*map(MentionTarget._make, rows or ())]

    def to(self, path: str, symbol: str | None = None) -> list[MentionTarget]:
        """The mentions of a symbol and its members, or of a file or folder and all in it.

        Living notes first.
        """
        files = (file for file in self._files if path in (file, ".") or file.startswith(f"{path}/"))
        targets = [target for file in files for target in self.at(file) if target.is_resolved]
        if symbol:
            members = (f"{symbol}::", f"{symbol}.", f"{symbol}#", f"<{symbol} as ")
            targets = [
                target
                for target in targets
                if target.symbol == symbol or (target.symbol or "").startswith(members)
            ]
        return sorted(targets, key=lambda target: (target.record, target.path, target.line))
