"""The sentences that each commit took out of a note, by which a pasted one is traced to its source."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.git.log import Commit, FileBlob
from stilltrue.note_history.log import NoteLog
from stilltrue.patterns import regex
from stilltrue.vault.frontmatter.block import find_block
from stilltrue.vault.review_signs import without_quotes

_BETWEEN_BLOCKS = regex(r"\n(?:\n|(?=\||- ))")
_QUOTE_MARKS = regex(rb"\n(?:[ \t]*>)+")
_HEADING = regex(rb"\n#+ (.*)")
_BLOCK_START = regex(rb"\n[ \t]*(?:(?:[-*+]|\d+[.)]) (?:\[.\] )?|(?:```|~~~|---|\[!).*|(?=[|\n]))")
_PLAIN = bytes.maketrans(b"\t\n\v\f\r!?", b"     ..")

_LONG = 2**15  # bytes

_Row = tuple[str, str, list[int]]  # a version's path and blob, and the checksums of the sentences it lost


class Cut(NamedTuple):
    source: FileBlob  # the note as it was before
    size: int  # how many sentences it lost


def text_of(data: bytes | None) -> str:
    """A version's text with LF line ends, less the places where we repeat its sentences."""
    text = (data or b"").decode("utf-8-sig", errors="replace")
    return without_quotes(text.replace("\r\n", "\n") if "\r" in text else text)


def sentences_only_in(text: str, other: str, near: Collection[str] = ()) -> dict[int, bytes]:
    """The sentences of one text that the other lacks, each under its checksum.

    With `near`, only those of the paragraphs that have one of these words.
    """
    ours, theirs = _blocks(text), _blocks(other)
    new = ours - theirs
    if not (new := {block for word in near for block in new if word in block} if near else new):
        return {}
    only = sentences_of(new) - sentences_of(theirs - ours)
    return dict(zip(map(zlib.crc32, only), only, strict=True))


@lru_cache(maxsize=4)  # a version is in two edits that follow each other
def _blocks(text: str) -> set[str]:
    """Paragraphs, items and rows. An edit to a long list or table leaves most of it as it was."""
    return set(_BETWEEN_BLOCKS.split(text[find_block(text).body_start :]))


def sentences_of(paragraphs: Iterable[str]) -> set[bytes]:
    """Their sentences, items and rows, without bullets and quote marks, and each `squeezed`."""
    text = _QUOTE_MARKS.sub(b"\n", " \0\n".join(["", *paragraphs, ""]).replace("\xa0", " ").encode())
    text = _BLOCK_START.sub(b" \0", _HEADING.sub(b" \0\\1 \0", text))
    return set(text.translate(_PLAIN).replace(b". ", b"\0").translate(None, b" ").split(b"\0")) - {b""}


@lru_cache(maxsize=2**12)
def squeezed(words: str) -> bytes:
    """Some words of one sentence, without the spaces that wrapping would change, and without its end."""
    return words.replace("\xa0", " ").encode().translate(_PLAIN).replace(b" ", b"").strip(b".")


def _only_adds(old: bytes, new: bytes) -> bool:
    """Whether an edit to a long note kept every block. A log that grows need not be split each time."""
    if len(old) < _LONG or len(new) < len(old):
        return False
    from rapidfuzz.distance import Postfix, Prefix

    start = max(0, old.rfind(b"\n\n", 0, Prefix.similarity(old, new)))
    shared = min(Postfix.similarity(old, new), len(old) - start)
    rest = len(old) - end if (end := old.find(b"\n\n", len(old) - shared)) >= 0 else 0
    had, has = (
        {*map(str.strip, _BETWEEN_BLOCKS.split(data[start : len(data) - rest].decode(errors="replace")))}
        for data in (old, new)
    )
    return had <= has


class Cuts:
    """Each commit is read once on a machine."""

    def __init__(self, log: NoteLog) -> None:
        self._log = log

    @cached_property
    def by_sentence(self) -> dict[int, list[Cut]]:
        """The cuts that took out each sentence, oldest first."""
        cuts = defaultdict(list)
        for path, blob, numbers in self._rows(self._log.commits[::-1]):
            cut = Cut(FileBlob(path, blob), len(numbers))
            for number in numbers:
                cuts[number].append(cut)
        return dict(cuts)

    def since(self, head: str) -> set[int] | None:
        """The sentences that were cut after an earlier head. None if that is no longer in the history."""
        if not any(commit.id == head for commit in self._log.all_commits):
            return None
        later = set(self._log.checkout.git.text("rev-list", f"{head}..{self._log.head}").split())
        rows = self._rows([commit for commit in self._log.commits if commit.id in later])
        return {number for _, _, numbers in rows for number in numbers}

    def _rows(self, commits: list[Commit]) -> list[_Row]:
        log, edits = self._log, {}
        for commit in commits:
            for path, blob, before in commit.changes if len(commit.parents) < 2 else ():
                if before and before[0].blob != blob and not before[0].path.startswith("/"):
                    key = digest("cut", log.filters.settings, before[0].blob, blob or "")
                    edits[key, before[0]] = [FileBlob(path, blob)] if blob else []
        found = dict(zip(edits, log.cache.get_each(key for key, _ in edits), strict=True))
        unread = sorted((edit for edit in found if found[edit] is None), key=lambda edit: edit[1].path)
        # A version is mostly in two edits that follow each other, and is then read once.
        versions = (version for edit in unread for version in (edit[1], *edits[edit]))
        runs = [(version, len([*run])) for version, run in groupby(versions)]
        read = zip(log.read_each([each for each, _ in runs]), runs, strict=True)
        contents, text = (data for data, (_, count) in read for _ in range(count)), lru_cache(2)(text_of)
        for edit in unread:
            old, new = next(contents), next(contents) if edits[edit] else b""
            found[edit] = []
            if old is not None and new is not None:  # a partial clone may get them later
                found[edit] = [] if _only_adds(old, new) else list(sentences_only_in(text(old), text(new)))
                log.cache.put(edit[0], found[edit])
        return [(*source, numbers) for (_, source), numbers in found.items()]
