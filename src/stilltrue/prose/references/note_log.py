"""Which commit of the vault first had a reference, from one git process for all notes."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from stilltrue.git.checkout import Checkout
from stilltrue.prose.citations import Citation
from stilltrue.vault.note import Note
from stilltrue.vault.vault import folded

_NOTES_IN_AN_IMPORT = 20
_MOST_NOTES_SEARCHED_FOR_A_MOVED_LINE = 50
_SAME_LINE_PERCENT = 60
_LOG = (
    *("log", "--raw", "-z", "--no-abbrev", "--no-relative", "--full-history", "--root", "--date-order"),
    *("-c", "--combined-all-paths", "-M30%", "-l3000", "--format=%H %at %P", "--", ":(top,icase)*.md"),
)


class Version(NamedTuple):
    path: str  # from the checkout's root, folded
    blob: str


@dataclass(eq=False)
class Commit:
    id: str
    time: int
    is_root: bool
    added: int = 0
    edited: list[Version] = field(default_factory=list)  # as they were before
    deleted: list[Version] = field(default_factory=list)

    @property
    def is_import(self) -> bool:
        """Then its notes may be any age."""
        return self.is_root or self.added >= _NOTES_IN_AN_IMPORT


class Origin(NamedTuple):
    commit: Commit | None  # None for a line that is not committed yet
    data: bytes  # the note as it was then
    is_first_version: bool


class _Step(NamedTuple):
    commit: Commit
    parents: tuple[Version, ...]


class Lineage:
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
        output = os.fsdecode(self._checkout.git.run(*_LOG, literal=False))
        return dict(_read_log(filter(None, output.split("\0"))))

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
                    found[citation] = Origin(step.commit, self._read(version.blob), not step.parents)
        return [found.get(citation, Origin(None, note.data, False)) for citation in cited]

    def _earlier(self, step: _Step, line: str, written: str) -> tuple[Version, str] | None:
        # Git misses the renaming of a short note that was edited too.
        for parent in (*step.parents, *step.commit.deleted[:_MOST_NOTES_SEARCHED_FOR_A_MOVED_LINE]):
            if counterpart := self._counterpart(parent, line, written):
                return parent, counterpart
        others = step.commit.edited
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


def _read_log(fields: Iterator[str]) -> Iterator[tuple[Version, _Step]]:
    commit = Commit("", 0, False)
    for row in fields:
        words = row.split()
        if not words:
            continue
        if not words[0].startswith(":"):
            commit = Commit(words[0], int(words[1]), is_root=len(words) == 2)
            continue
        # A mode and a blob for each parent and for the result, a status, and then the paths.
        count = words[0].count(":")
        *old_blobs, blob, status = words[count + 1 :]
        paths = [folded(next(fields)) for _ in range(count + (count > 1 or status[0] in "RC"))]
        parents = tuple(Version(*old) for old in zip(paths, old_blobs, strict=False) if old[1].strip("0"))
        commit.added += not parents
        if blob.strip("0"):
            commit.edited += parents
            yield Version(paths[-1], blob), _Step(commit, parents)
        else:
            commit.deleted += parents
