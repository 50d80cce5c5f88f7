"""Which commit of the vault first had a reference, from one git process for all notes."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from itertools import islice, pairwise
from typing import Any, NamedTuple

from stilltrue.cache import Cache, digest
from stilltrue.git.checkout import Checkout
from stilltrue.git.log import Commit, FileBlob, listing, read_changes, read_commits
from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.prose.citations import Citation
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import without_quotes

_NOTES_IN_AN_IMPORT = 20
_MOST_NOTES_SEARCHED_FOR_A_MOVED_LINE = 50
_SAME_LINE_PERCENT = 60
_RENAMED_PERCENT = 30
_WORD = regex(r"\w", re.ASCII)


class Origin(NamedTuple):
    commit: Commit | None  # None for a line that is not committed yet
    data: bytes  # the note as it was then
    is_imported: bool  # it came with the first commit or with many other notes, so it may be any age


class _Step(NamedTuple):
    """How a version of a note came about. Paths are from the checkout's root, and folded."""

    commit: Commit
    is_imported: bool
    parents: list[FileBlob]
    edited: list[FileBlob]  # all the notes that the commit edited, as they were before
    deleted: list[FileBlob]


class _Trace(NamedTuple):
    """A reference on its way back through the versions."""

    number: int
    written: str
    line: str


class NoteLog:
    """Like `git blame -C`, except that a reference keeps its age when the words around it are edited."""

    def __init__(self, checkout: Checkout, cache: Cache) -> None:
        self._checkout, self._cache = checkout, cache
        # Neither refers to `self`, so that the whole log is freed as soon as the dating is done.
        self._read = read = lru_cache(maxsize=256)(lambda blob: checkout.read(blob) or b"")
        self._lines = lru_cache(maxsize=256)(lambda blob: _lines_of(read(blob)))

    @cached_property
    def _committed(self) -> dict[str, str]:
        return {folded(path): blob for path, blob in self._checkout.committed_blobs().items()}

    def read(self) -> dict[FileBlob, _Step]:
        return self._steps

    @cached_property
    def _steps(self) -> dict[FileBlob, _Step]:
        """The oldest commit that made each version, so that a revert does not make a line young."""
        steps = {}
        for commit, changes in self._log():
            added = sum(not before for _, _, before in changes)
            is_import = not commit.parents or added >= _NOTES_IN_AN_IMPORT
            edited, deleted = list[FileBlob](), list[FileBlob]()
            for path, blob, before in changes:
                parents = [FileBlob(folded(old), was) for old, was in before]
                (edited if blob else deleted).extend(parents)
                if blob:
                    step = _Step(commit, is_import and not parents, parents, edited, deleted)
                    steps[FileBlob(folded(path), blob)] = step
        return steps

    def _log(self) -> Iterator[tuple[Commit, list[Any]]]:
        """Each commit with its changes to notes, which git works out once on a machine."""
        git = self._checkout.git
        commits = list(read_commits(git, self._checkout.tip)) if self._checkout.head() else []
        # With the parents, as a shallow clone may be deepened.
        keys = {commit.id: digest("note changes", commit.id, *commit.parents) for commit in commits}
        changes = dict(zip(keys, self._cache.get_each(keys.values()), strict=True))
        if unread := {name: list[Any]() for name in keys if changes[name] is None}:
            options: dict[str, Any] = {
                "renames": _RENAMED_PERCENT,
                "literal": False,
                "stdin": listing(unread),
            }
            for commit in read_changes(git, "--no-walk", "--stdin", paths=[":(top,icase)*.md"], **options):
                unread[commit.id] = [(*each[:2], [*map(tuple, each.before)]) for each in commit.changes]
            for name, rows in unread.items():
                changes[name] = rows
                self._cache.put(keys[name], rows)
        return ((commit, changes[commit.id]) for commit in commits)

    def committed(self, note: Note) -> str | None:
        """The blob of its last committed version."""
        return self._committed.get(folded(note.path))

    def origins(self, note: Note, cited: list[Citation]) -> list[Origin] | None:
        """None if git does not have the note."""
        blob = self.committed(note)
        if blob is None:
            return None
        newest = FileBlob(folded(self._checkout.prefix + note.path), blob)
        lines = [line.strip() for line in note.text.split("\n")]
        traces = [
            _Trace(at, note.text[each.start : each.end], lines[each.line - 1])
            for at, each in enumerate(cited)
        ]
        found = [Origin(None, note.data, False)] * len(cited)
        waiting = {newest: self._sift(newest, traces)[0]}
        while waiting:
            version, traces = waiting.popitem()
            if not traces or not (step := self._steps.get(version)):
                continue
            # Git misses the renaming of a short note that was edited too.
            for parent in (*step.parents, *step.deleted[:_MOST_NOTES_SEARCHED_FOR_A_MOVED_LINE]):
                older, traces = self._sift(parent, traces) if traces else ([], [])
                waiting.setdefault(parent, []).extend(older)
            for other in step.edited if len(step.edited) <= _MOST_NOTES_SEARCHED_FOR_A_MOVED_LINE else ():
                had = self._lines(other.blob) if traces else {}
                # A short line may be in another note by chance.
                if older := [
                    each for each in traces if each.line in had and len(each.line) > len(each.written) + 15
                ]:
                    waiting.setdefault(other, []).extend(older)
                    traces = sorted({*traces} - {*older})
            origin = Origin(step.commit, self._read(version.blob), step.is_imported)
            for each in traces:
                found[each.number] = origin
        return found

    def _sift(self, version: FileBlob, traces: list[_Trace]) -> tuple[list[_Trace], list[_Trace]]:
        """Those that this version has, each with its line there, and the others."""
        lines, data = self._lines(version.blob), self._read(version.blob)
        kept, others = [], []
        for each in traces:
            if each.line in lines:
                kept.append(each)
            elif each.written.encode() in data and (line := _counterpart(each, lines)):
                kept.append(each._replace(line=line))
            else:
                others.append(each)
        return kept, others


def _counterpart(trace: _Trace, lines: dict[str, None]) -> str | None:
    """The line which has this reference in much the same words."""
    from rapidfuzz import fuzz

    _, written, line = trace
    holding = islice((other for other in lines if written in other), 50)
    # By words in any order, as wrapping a paragraph anew or adding a clause keeps the reference.
    likeness = partial(
        fuzz.token_set_ratio, line[:1000].replace(written, ""), score_cutoff=_SAME_LINE_PERCENT
    )
    scored = (
        (likeness(each[:1000].replace(written, "")), each) for each in holding if _stands_alone(written, each)
    )
    score, closest = max(scored, default=(0, ""))
    return closest if score >= _SAME_LINE_PERCENT else None


def _stands_alone(written: str, line: str) -> bool:
    sides = pairwise(line.split(written or " "))
    return any(not _WORD.search(before[-1:] + after[:1]) for before, after in sides)


def _lines_of(data: bytes) -> dict[str, None]:
    text = without_quotes(data.decode(errors="replace"))
    return dict.fromkeys(line.strip() for line in text.split("\n"))
