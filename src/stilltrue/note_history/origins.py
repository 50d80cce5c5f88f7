"""Finding the commit in which each mention of code was written."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from stilltrue.git.log import Commit, FileBlob
from stilltrue.note_history.clock import corrected_times
from stilltrue.note_history.cuts import Cuts, sentences_of, sentences_only_in, squeezed, text_of
from stilltrue.note_history.log import NoteLog
from stilltrue.patterns import find_bytes, has_bytes, regex
from stilltrue.vault.note import Note

_NOTES_IN_AN_IMPORT = 20
_MOST_NOTES_SEARCHED, _MOST_CUTS_FOLLOWED = 50, 3
_FEW_MENTIONS = 12  # more are in so many paragraphs that to choose among those saves nothing
_SAME_LINE_PERCENT, _NEARLY_SAME_PERCENT, _MOST_LINES_COMPARED = 60, 85, 50
_LEAST_OWN_CHARACTERS = 12  # beside the mention and spaces. A shorter sentence may be anywhere by chance
_WORD = regex(r"\w", re.ASCII)


def is_import(commit: Commit) -> bool:
    """Whether the notes that this commit adds may be any age: it is the first, or it adds many."""
    return not commit.parents or sum(not change.before for change in commit.changes) >= _NOTES_IN_AN_IMPORT


class Origin(NamedTuple):
    """Where a mention first appears."""

    commit: Commit | None  # without its changes. None if it is not committed yet
    version: FileBlob | None
    is_imported: bool = False  # it came with the first commit or with many other notes, so it may be any age


class _Made(NamedTuple):
    """How a version of a note came about."""

    commit: Commit
    is_imported: bool
    parents: tuple[FileBlob, ...]
    deleted: list[FileBlob]  # the notes that the same commit deleted


class _Trace(NamedTuple):
    """A mention on its way back through the versions."""

    number: int
    written: str
    line: str


class _Lines:
    """The lines of a version, without the spaces around them."""

    def __init__(self, text: str) -> None:
        self.all, self._data = {*map(str.strip, text.split("\n"))}, text.encode()

    def holding(self, words: str) -> list[str]:
        return [*dict.fromkeys(line.decode().strip() for line in _lines_with(words.encode(), self._data))]


class Origins:
    """Like `git blame -C`, except that a mention keeps its age when the words around it are edited."""

    def __init__(self, log: NoteLog) -> None:
        self.log, self.cuts = log, Cuts(log)
        # Neither refers to `self`, so that the texts are freed as soon as the dating is done.
        self._text = text = lru_cache(maxsize=64)(lambda version: text_of(log.read(version)))
        self._lines = lru_cache(maxsize=64)(lambda version: _Lines(text(version)))

    @cached_property
    def corrected_times(self) -> dict[str, tuple[int, int]]:
        return corrected_times(self.log.all_commits)

    @cached_property
    def _made(self) -> dict[FileBlob, _Made]:
        """By the oldest commit that made each version, so that a revert does not make a line young."""
        made = {}
        for commit in self.log.commits:
            imports = is_import(commit)
            deleted = [old for change in commit.changes if not change.blob for old in change.before]
            bare = commit._replace(changes=())  # an origin is hashed for each mention
            for path, blob, before in commit.changes:
                if blob:
                    made[FileBlob(path, blob)] = _Made(bare, imports and not before, before, deleted)
        return made

    def find(
        self, note: Note, places: list[tuple[int, int, int]]
    ) -> tuple[list[tuple[Origin, ...]], set[int]]:
        """The origins of each mention, given as its line, start and end. A pasted one has several.

        Also the checksums of the sentences that came with them: if one is cut elsewhere later, ask again.
        """
        lines, last = note.text.split("\n"), self.log.last_version(note.path)
        asked = [(note.text[start:end], lines[line - 1].strip()) for line, start, end in places]
        numbers = {each: number for number, each in enumerate(dict.fromkeys(asked))}
        traces = [_Trace(number, *each) for each, number in numbers.items()]
        found: list[list[Origin]] = [[] for _ in traces]
        watched = set[int]()
        waiting: dict[FileBlob | None, list[_Trace]] = {None: traces}  # None is the note on the disk
        seen = defaultdict[FileBlob | None, set[int]](set)  # the traces that have been in each version
        while waiting:
            version, traces = waiting.popitem()
            traces = [each for each in traces if each.number not in seen[version]]
            seen[version].update(each.number for each in traces)
            made = self._made.get(version) if version else None
            parents = made.parents if made else (last,) if last and not version else ()
            # Git misses the renaming of a short note that was edited too.
            for parent in (*parents, *(made.deleted[:_MOST_NOTES_SEARCHED] if made else ())):
                older, traces = self._sift(parent, traces)
                if older:
                    waiting.setdefault(parent, []).extend(older)
            if not traces:
                continue
            origin = Origin(made.commit, version, made.is_imported) if made else Origin(None, None)
            for each in traces:
                found[each.number].append(origin)
            text = self._text(version) if version else text_of(note.data)
            added = self._added(text, self._text(parents[0]) if parents else "", traces)
            watched.update(added)
            for source, trace in self._pasted(version.path if version else note.path, added, traces, seen):
                waiting.setdefault(source, []).append(trace)
        return [tuple(found[numbers[each]]) for each in asked], watched

    def _added(self, text: str, older: str, traces: list[_Trace]) -> dict[int, bytes]:
        """The sentences that a version added. The others count only if one with a mention was ever cut."""
        if len(words := {max(each.written.split() or [""], key=len) for each in traces}) <= _FEW_MENTIONS:
            near = sentences_only_in(text, older, words)
            if self.cuts.by_sentence.keys().isdisjoint(near):
                return near
        return sentences_only_in(text, older)

    def _sift(self, version: FileBlob, traces: list[_Trace]) -> tuple[list[_Trace], list[_Trace]]:
        """Those that this version has, each with its line there, and the others."""
        if not traces:
            return [], []
        kept, others, lines = [], [], self._lines(version)
        for each in traces:
            if each.line in lines.all:
                kept.append(each)
            elif line := _counterpart(each, lines):
                kept.append(each._replace(line=line))
            else:
                others.append(each)
        return kept, others

    def _pasted(
        self, path: str, added: dict[int, bytes], traces: list[_Trace], seen: dict[FileBlob | None, set[int]]
    ) -> Iterator[tuple[FileBlob, _Trace]]:
        """Each mention in an added sentence that some commit cut, with the version that it was cut from."""
        cuts = self.cuts.by_sentence
        moved = defaultdict(list)
        for checksum in sorted(filter(cuts.__contains__, added), key=added.__getitem__):
            for cut in cuts[checksum][:_MOST_CUTS_FOLLOWED]:
                moved[cut].append(added[checksum])
        for cut, sentences in moved.items():
            is_plainly_moved = cut.source.path == path or 2 * len(sentences) >= max(len(added), cut.size)
            together, known = b"\n".join(sentences), seen[cut.source]
            unseen = (each for each in traces if each.number not in known)
            for trace in (each for each in unseen if has_bytes(together, squeezed(each.written))):
                least = 0 if is_plainly_moved else len(trace.written) + _LEAST_OWN_CHARACTERS
                own = b"\n".join(
                    each for each in _sentences_with(trace, together) if len(each.decode()) > least
                )
                lines = self._lines(cut.source).holding(trace.written) if own else ()
                there = (trace._replace(line=line) for line in lines)
                if older := next((each for each in there if _sentences_with(each, own)), None):
                    yield cut.source, older


@lru_cache(maxsize=2**10)
def _sentences_in(line: str) -> set[bytes]:
    return sentences_of([line])


def _sentences_with(trace: _Trace, sentences: bytes) -> list[bytes]:
    """Those, one to a line, that the mention's line has in whole or, where the text is wrapped, in part."""
    written = squeezed(trace.written)
    return [
        each for part in _sentences_in(trace.line) if written in part for each in _lines_with(part, sentences)
    ]


def had_mention(older: str, written: str, line: str) -> bool:
    """Whether an older text has the mention among much the same words as those of its line."""
    if written not in older:
        return False
    return line.strip() in older or bool(_counterpart(_Trace(0, written, line.strip()), _Lines(older)))


def _counterpart(trace: _Trace, lines: _Lines) -> str | None:
    """The line that has this mention among much the same words, if there is one."""
    _, written, line = trace
    holding = lines.holding(written)[:_MOST_LINES_COMPARED]
    if not (others := sorted((each for each in holding if _stands_alone(written, each)), reverse=True)):
        return None
    from rapidfuzz import fuzz, process

    own, *bare = (each[:1000].replace(written, "") for each in (line, *others))
    best = process.extractOne(own, bare, scorer=fuzz.ratio, score_cutoff=_NEARLY_SAME_PERCENT)
    # Else by words in any order, as wrapping a paragraph anew or adding a clause keeps the mention.
    best = best or process.extractOne(own, bare, scorer=fuzz.token_set_ratio, score_cutoff=_SAME_LINE_PERCENT)
    return others[best[2]] if best else None


def _stands_alone(written: str, line: str) -> bool:
    sides = pairwise(line.split(written or " "))
    return any(not _WORD.search(before[-1:] + after[:1]) for before, after in sides)


def _lines_with(part: bytes, data: bytes) -> Iterator[bytes]:
    end = 0
    while end < len(data) and (found := find_bytes(data, part, end)) >= 0:
        end = data.find(b"\n", found) + 1 or len(data)
        yield data[data.rfind(b"\n", 0, found) + 1 : end].rstrip(b"\n")
