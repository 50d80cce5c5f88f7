"""The day on which a note was written, and when its words changed, as git shows them."""

from datetime import date
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.git.log import Commit, FileBlob, FileChange
from stilltrue.note_history.clock import corrected_times
from stilltrue.note_history.log import NoteChange, NoteLog, NoteLogs
from stilltrue.note_history.origins import is_import
from stilltrue.patterns import regex
from stilltrue.vault.frontmatter.block import find_block
from stilltrue.vault.review_signs import without_quotes
from stilltrue.vault.vault import Vault, name_key

# What migrations change throughout a vault: where links lead, tags, and the lists of related notes.
_LINK_TARGET = regex(r"\[\[[^\[\]\n]*+\]\]|\]\([^()\n]*+\)")
_TAG = regex(r"(?<!\S)#[^\s#]++")
_RELATIONS = regex(r"(?im)^#{1,6}[ \t*_]++relat(?:ed|ions)(?: notes)?[ \t*_:\r]*+$(?:\n(?!#{1,2} ).*+)*+")
_WORD = regex(r"[^\s*_|\\-]++")  # less what a formatter changes
_WEEK = 7 * 86400
_NOTES_IN_A_SWEEP, _MOST_REVISIONS, _MOST_VERSIONS_READ = 20, 2, 12


class GitDates(NamedTuple):
    """The authors' days, through renames. Each is None where git cannot show it."""

    created: date | None  # None for a note that came in an import, and may be any age
    updated: date | None  # of the last change to the body's words, else `created`


class NoteDays:
    """The dates of a vault's notes. What is not committed does not count."""

    def __init__(self, vault: Vault) -> None:
        self._logs = NoteLogs(vault)
        self._misdated: dict[NoteLog, set[str]] = {}
        self._arrivals: dict[str, tuple[bool, set[str]]] = {}

    def of(self, path: str) -> GitDates:
        log = self._logs.of(path)
        last = log.last_version(path) if log else None
        if not log or not last:
            return GitDates(None, None)
        life = _life(log, last.path)
        created = self._day(log, life[-1][0]) if life and self._is_birth(*life[-1]) else None
        for commit, change in life:
            if change.blob and change.before and change.before[0].blob != change.blob:
                new, old = _words(log, FileBlob(change.path, change.blob)), _words(log, change.before[0])
                if new is None or old is None:
                    return GitDates(created, None)
                if new != old:
                    return GitDates(created, self._day(log, commit))
        return GitDates(created, created)

    def revisions(self, path: str) -> int:
        """In how many weeks after its first somebody went back to change the note's words, up to two.

        A commit of many notes, such as a new spelling throughout, shows no care for this one.
        """
        log = self._logs.of(path)
        last = log.last_version(path) if log else None
        if not log or not last:
            return 0
        key = digest("revisions", str(log.checkout.top), *last, str(log.is_shallow))
        return log.cache.remember(key, lambda: _revisions(log, _life(log, last.path)))

    def _is_birth(self, commit: Commit, change: FileChange) -> bool:
        """Not an import, nor a move with so many edits that git missed it."""
        if commit.id not in self._arrivals:
            deleted = {name_key(each.path) for each in commit.changes if not each.blob}
            self._arrivals[commit.id] = is_import(commit), deleted
        imports, deleted = self._arrivals[commit.id]
        return not (change.before or imports or name_key(change.path) in deleted)

    def _day(self, log: NoteLog, commit: Commit) -> date | None:
        """None for a commit whose clock was wrong."""
        if log not in self._misdated:
            self._misdated[log] = set(corrected_times(log.all_commits))
        if commit.id in self._misdated[log] or not 0 < commit.authored <= commit.time + 86400:
            return None
        return date.fromisoformat(commit.authored_day)


def _life(log: NoteLog, path: str) -> list[NoteChange]:
    """The note's changes, newest first. It outlives a deletion only if it was put back as it was."""
    life: list[NoteChange] = []
    for commit, change in log.changes_of(path):
        if not change.blob and life and change.before[0].blob != life[-1][1].blob:
            break
        if change.blob:
            life.append((commit, change))
    return life


def _revisions(log: NoteLog, life: list[NoteChange]) -> int:
    weeks, read = set[int](), 0
    for commit, change in reversed(life):  # the oldest first, as the newest may all be our marks
        week = (commit.authored - life[-1][0].authored) // _WEEK
        if week < 1 or week in weeks or len(commit.changes) >= _NOTES_IN_A_SWEEP or not change.before:
            continue
        if _words(log, FileBlob(change.path, change.blob or "")) != _words(log, change.before[0]):
            weeks.add(week)
        if len(weeks) == _MOST_REVISIONS or (read := read + 1) == _MOST_VERSIONS_READ:
            break
    return len(weeks)


def _words(log: NoteLog, version: FileBlob) -> list[str] | None:
    """None if this clone lacks the version."""
    if (data := log.read(version)) is None:
        return None
    text = data.decode(errors="replace")
    body = _RELATIONS.sub("", without_quotes(text[find_block(text).body_start :]))
    return _WORD.findall(_TAG.sub("", _LINK_TARGET.sub("[]", body)))
