"""Which commit of the vault first had a reference, from one git process for all notes."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from stilltrue.git.checkout import Checkout
from stilltrue.git.log import Commit, Version, read_changes
from stilltrue.prose.citations import Citation
from stilltrue.vault.note import Note
from stilltrue.vault.vault import folded

_NOTES_IN_AN_IMPORT = 20
_MOST_NOTES_SEARCHED_FOR_A_MOVED_LINE = 50
_SAME_LINE_PERCENT = 60
_RENAMED_PERCENT = 30


class Origin(NamedTuple):
    commit: Commit | None  # None for a line that is not committed yet
    data: bytes  # the note as it was then
    is_imported: bool  # it came with the first commit or with many other notes, so it may be any age


class _Step(NamedTuple):
    """How a version of a note came about. Paths are from the checkout's root, and folded."""

    commit: Commit
    is_imported: bool
    parents: list[Version]
    edited: list[Version]  # all the notes that the commit edited, as they were before
    deleted: list[Version]


class NoteLog:
    """Like `git blame -C`, except that a reference keeps its age when the words around it are edited."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        # Neither refers to `self`, so that the whole log is freed as soon as the dating is done.
        self._read = read = lru_cache(maxsize=128)(lambda blob: checkout.read(blob) or b"")
        self._lines = lru_cache(maxsize=128)(lambda blob: _lines_of(read(blob)))

    @cached_property
    def _committed(self) -> dict[str, str]:
        return {folded(path): blob for path, blob in self._checkout.committed_blobs().items()}

    @cached_property
    def _steps(self) -> dict[Version, _Step]:
        """The oldest commit that made each version, so that a revert does not make a line young."""
        notes, steps = [":(top,icase)*.md"], {}
        for commit in read_changes(self._checkout.git, paths=notes, renames=_RENAMED_PERCENT, literal=False):
            added = sum(not change.before for change in commit.changes)
            is_import = not commit.parents or added >= _NOTES_IN_AN_IMPORT
            header, edited, deleted = commit._replace(changes=()), list[Version](), list[Version]()
            for path, blob, before in commit.changes:
                parents = [Version(folded(old.path), old.blob) for old in before]
                (edited if blob else deleted).extend(parents)
                if blob:
                    step = _Step(header, is_import and not parents, parents, edited, deleted)
                    steps[Version(folded(path), blob)] = step
        return steps

    def origins(self, note: Note, cited: list[Citation]) -> list[Origin] | None:
        """None if git does not have the note."""
        blob = self._committed.get(folded(note.path))
        if blob is None:
            return None
        newest = Version(folded(self._checkout.prefix + note.path), blob)
        lines = note.text.split("\n")
        found = {}
        waiting: dict[Version, list[tuple[Citation, str]]] = {newest: []}
        for citation in cited:
            written = note.text[citation.start : citation.end]
            if line := self._counterpart(newest, lines[citation.line - 1].strip(), written):
                waiting[newest].append((citation, line))
        while waiting:
            version, traced = waiting.popitem()
            step = self._steps.get(version)
            for citation, line in traced if step else ():
                assert step
                if earlier := self._earlier(step, line, note.text[citation.start : citation.end]):
                    waiting.setdefault(earlier[0], []).append((citation, earlier[1]))
                else:
                    found[citation] = Origin(step.commit, self._read(version.blob), step.is_imported)
        return [found.get(citation, Origin(None, note.data, False)) for citation in cited]

    def _earlier(self, step: _Step, line: str, written: str) -> tuple[Version, str] | None:
        # Git misses the renaming of a short note that was edited too.
        for parent in (*step.parents, *step.deleted[:_MOST_NOTES_SEARCHED_FOR_A_MOVED_LINE]):
            if counterpart := self._counterpart(parent, line, written):
                return parent, counterpart
        others = step.edited
        # A short line may be in another note by chance.
        if len(others) <= _MOST_NOTES_SEARCHED_FOR_A_MOVED_LINE and len(line) > len(written) + 15:
            return next(((other, line) for other in others if line in self._lines(other.blob)), None)
        return None

    def _counterpart(self, version: Version, line: str, written: str) -> str | None:
        """The line of that version which has this reference in much the same words."""
        lines = self._lines(version.blob)
        if line in lines:
            return line
        holding = [other for other in lines if written in other]
        if not holding:
            return None
        from rapidfuzz import fuzz

        whole = re.compile(rf"(?<![A-Za-z0-9_]){re.escape(written)}(?![A-Za-z0-9_])")
        # By words in any order, as wrapping a paragraph anew or adding a clause keeps the reference.
        scored = (
            (fuzz.token_set_ratio(line[:1000].replace(written, ""), other[:1000].replace(written, "")), other)
            for other in holding[:50]
            if whole.search(other)
        )
        score, closest = max(scored, default=(0, ""))
        return closest if score >= _SAME_LINE_PERCENT else None


def _lines_of(data: bytes) -> dict[str, None]:
    return dict.fromkeys(line.strip() for line in data.decode(errors="replace").split("\n"))
