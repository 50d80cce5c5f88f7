"""Find a finding's quote in the note as it is today."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.paths import composed
from stilltrue.patterns import regex
from stilltrue.prose.model.finding import ModelFinding
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import quoting_stretches
from stilltrue.vault.vault import Vault

_MOST_OTHERS = 50
_HEADING = regex(r"\ufeff?#{1,6}[ \t]")
_INSIDE_A_WORD = regex(r"(?a)(?<=\w)(?:\w|[.-]\w|,\d)|(?<=\w[.-])\w|(?<=\d,)\d")


class QuotePlace(NamedTuple):
    line: int
    start: int  # offsets into the note's text
    end: int
    place: str  # as `ModelFinding.place`

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


class NoteLines:
    """A note's own lines: not our callout or `stale_quote`, which repeat its sentences."""

    def __init__(self, note: Note) -> None:
        self.note = note

    @cached_property
    def lines(self) -> list[tuple[int, int, str, str]]:
        """The number, offset and text of each, and the heading above it."""
        ours, lines, offset, heading = quoting_stretches(self.note.text), [], 0, ""
        for number, text in enumerate(self.note.text.split("\n"), 1):
            if not any(start <= offset < end for start, end in ours):
                heading = text if _HEADING.match(text) else heading
                lines.append((number, offset, text, heading))
            offset += len(text) + 1
        return lines

    def holding(self, quote: str) -> list[QuotePlace]:
        """Return the quote's first place in each line that has it."""
        places = []
        for number, offset, text, heading in self.lines if quote in self.note.text else ():
            if (column := text.find(quote)) >= 0:
                place = digest(*heading.lstrip("\ufeff").split(), *text.lstrip("\ufeff").split(), digits=8)
                places.append(QuotePlace(number, offset + column, offset + column + len(quote), place))
        return places

    def places_of(self, finding: ModelFinding) -> list[QuotePlace]:
        """Return where the finding stands: in its line, or in an edited one if no other can be meant."""
        places = self.holding(finding.quote)
        if same := [each for each in places if each.place == finding.place]:
            return same
        is_sure = finding.is_unique and len(places) == 1 and not self._is_fixed(finding, places[0])
        return places if is_sure else []

    def _is_fixed(self, finding: ModelFinding, place: QuotePlace) -> bool:
        """A fix that only adds, as to a list or from `3` to `30`, leaves the quote standing."""
        if any(_INSIDE_A_WORD.match(self.note.text, edge) for edge in (place.start, place.end)):
            return True
        added_before = finding.replacement.find(finding.quote)
        return added_before >= 0 and self.note.text.startswith(
            finding.replacement, place.start - added_before
        )


def by_note(vault: Vault, findings: Iterable[ModelFinding]) -> dict[str, list[ModelFinding]]:
    """Sort findings by their note's path. That of a note which was moved is where its line stands now."""
    paths, found = set(vault.audited_paths), defaultdict(list)
    for finding in findings:
        moved_to = [] if finding.note in paths else list(_holders(vault, finding))
        moved_to = [path for path in moved_to if _path_key(path) not in finding.also_in.split()]
        path = moved_to[0] if len(moved_to) == 1 else finding.note
        found[path].append(finding._replace(note=path))
    return found


def with_other_holders(vault: Vault, finding: ModelFinding) -> ModelFinding:
    """Return a new finding with the other notes that have its line today."""
    others = [path for path in _holders(vault, finding) if path != finding.note]
    return finding._replace(also_in=" ".join(map(_path_key, others[:_MOST_OTHERS])))


def _path_key(path: str) -> str:
    return digest(composed(path), digits=4)


def _holders(vault: Vault, finding: ModelFinding) -> Iterator[str]:
    for note in vault.audited_notes():
        if any(each.place == finding.place for each in NoteLines(note).holding(finding.quote)):
            yield note.path
