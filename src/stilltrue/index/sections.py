"""A note in the pieces that search ranks: sections for its words, and passages for a sentence model."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.paths import composed
from stilltrue.patterns import regex
from stilltrue.review.callouts.callout import without_callout
from stilltrue.vault.body import headings, prose
from stilltrue.vault.note import Note

# About 200 tokens. Sentence models are trained on short texts, and blur a long one.
_PASSAGE_LETTERS = 800
_MOST_PASSAGES = 200
_MARKUP = regex(r"(?<=\])\([^()\s]*\)|https?://\S+|!\[\[[^\[\]\n]*\]\]|\[![\w-]+\]|[-=:]{3,}|[][*`#>|]")
_SENTENCE_END = regex(r"(?<=[.!?])\s|\n")


class HeadedSection(NamedTuple):
    headings: tuple[str, ...]  # those that it stands under, its own last
    lines: slice
    text: str  # without its heading

    @property
    def heading(self) -> str | None:
        return self.headings[-1] if self.headings else None


def own_words(note: Note) -> Note:
    """Without our callout, whose words would match every stale note."""
    text = without_callout(note.text)
    # A line end in place of a byte order mark keeps the offsets.
    return note._replace(text=text.replace("\ufeff", "\n", 1) if note.block.body_start == 1 else text)


def sections(note: Note) -> list[HeadedSection]:
    """What stands above the first heading, then what stands under each."""
    note = own_words(note)
    lines, above = note.text.split("\n"), dict[int, str]()
    trails: list[tuple[tuple[str, ...], int]] = [((), note.text.count("\n", 0, note.block.body_start))]
    for heading in headings(note):
        above = {level: text for level, text in above.items() if level < heading.level}
        above[heading.level] = " ".join(heading.text.split())
        trails.append((tuple(above.values()), heading.line))
    return [
        HeadedSection(trail, slice(start, after - 1), "\n".join(lines[start : after - 1]))
        for (trail, start), (_, after) in pairwise([*trails, ((), len(lines) + 1)])
    ]


def passages(note: Note) -> list[tuple[int, str]]:
    """Each with the number of its section. The first, the note's names, has that of none: -1."""
    lines = prose(own_words(note), keep_inline_code=True).split("\n")
    names = dict.fromkeys([note.title, *note.aliases, note.word("description"), note.word("summary")])
    found = [(-1, composed(". ".join(filter(None, names))))]
    for number, section in enumerate(sections(note)):
        place = " - ".join(dict.fromkeys([composed(note.title), *map(_plain, section.headings[-2:])]))
        # Code is left to the search by words, unless the section has nothing else.
        text = "\n".join(lines[section.lines]).strip() or section.text[:_PASSAGE_LETTERS]
        found += [(number, f"{place}: {piece}") for piece in _pieces(text)]
    return found[:_MOST_PASSAGES]


def passage_key(text: str) -> str:
    return digest(text, digits=20)


def _plain(text: str) -> str:
    return " ".join(_MARKUP.sub(" ", composed(text)).split())


def _pieces(text: str) -> Iterator[str]:
    piece = ""
    for sentence in filter(None, map(_plain, _SENTENCE_END.split(text))):
        if piece and len(piece) + len(sentence) > _PASSAGE_LETTERS:
            yield piece
            piece = ""
        piece = f"{piece} {sentence}".lstrip()
    if piece:
        yield piece
