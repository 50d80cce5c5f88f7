"""Compare the texts of notes by small samples of each: its phrases, and its commonest words."""

import math
from collections import Counter
from functools import cache, lru_cache
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from stilltrue.cache import digest
from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.vault.note import Note
from stilltrue.vault.readings import remembered_each
from stilltrue.vault.review_signs import without_quotes
from stilltrue.vault.vault import Vault

MOST_SHARING = 8  # a phrase that more notes have is boilerplate
_PHRASE_WORDS, _SAMPLED_PHRASES, _SAMPLED_WORDS = 4, 96, 80
_LEAST_PHRASES, _LEAST_WORDS = 12, 12  # with fewer, a text is too short to compare
# Headings, comments and the targets of links: what a template gives, or a move changes.
# Each starts with a plain sign, which is found far sooner than the start of a line.
_NOT_TEXT = regex(
    r"#(?<![^\n]#)#{0,5}[ \t].*|%%[^%]*+%%|<!--(?:[^-<]++|-(?!->)|<(?!!--))*+-->"
    r"|\]\([^()\s]*+\)|\[\[[^\[\]|\n]*+\|"
)
_UNSPACED = regex("[\u3040-\u30ff\u3400-\u9fff]")  # in these scripts each sign counts as a word
_BEYOND_ASCII = regex(r"[^\x00-\x7f][^\x00-\x7f]*+")
_SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"_" else 32 for byte in range(256))
_COMMON_WORDS = """
    the and for with that this from are was were not but has have had its can will would should all any each
    when then than into only also use used uses one two more which what how they their there you your our been
    does new now per same may must before after
"""
_COMMON = frozenset(_COMMON_WORDS.split())


class _Sample(NamedTuple):
    phrases: list[int]  # the lowest checksums, in order, so that two notes sample the same phrases
    words: dict[str, int]  # with how often each stands


class Bodies:
    """The texts of some notes, each known by its place in the list."""

    def __init__(self, vault: Vault, notes: list[Note]) -> None:
        texts = {str(place): _own_text(note) for place, note in enumerate(notes)}
        keys = {place: digest("body sample", text) for place, text in texts.items()}
        rows = remembered_each(vault.cache, keys, lambda place: tuple(_sample(texts[place])))
        self._samples = list(map(_Sample._make, rows.values()))
        sharing = Counter[int]()
        self._notes_with = Counter[str]()
        for phrases, words in self._samples:
            sharing.update(phrases)
            self._notes_with.update(words.keys())
        self._boilerplate = {phrase for phrase, count in sharing.items() if count > MOST_SHARING}
        for path in filter(vault.is_template, vault.note_paths):
            self._boilerplate |= _phrases(_words(_own_text(vault.note(path))))
        self._shared = {phrase for phrase, count in sharing.items() if count > 1} - self._boilerplate
        self._weights = cache(self._weigh)

    def shared_phrases(self, place: int) -> set[int]:
        """The sampled phrases that this note has in common with a few others."""
        return self._shared.intersection(self._samples[place].phrases)

    def same_text(self, first: int, second: int) -> float:
        """About what share of their phrases two notes have in common, boilerplate aside."""
        samples = self._samples[first].phrases, self._samples[second].phrases
        # Above the end of a full sample, it is not known which phrases that note has.
        end = min((each[-1] for each in samples if len(each) == _SAMPLED_PHRASES), default=math.inf)
        ours, theirs = ({phrase for phrase in each if phrase <= end} - self._boilerplate for each in samples)
        if min(len(ours), len(theirs)) < _LEAST_PHRASES or self._is_form(first) or self._is_form(second):
            return 0
        return 2 * len(ours & theirs) / (len(ours) + len(theirs))

    def is_stub(self, place: int) -> bool:
        """Whether the note has too few words to show what it is about."""
        return len(self._samples[place].words) < _LEAST_WORDS or self._is_form(place)

    def _is_form(self, place: int) -> bool:
        """Whether the note is short and much of it is boilerplate, as a placeholder is."""
        return len(self._samples[place].phrases) < _SAMPLED_PHRASES and self.boilerplate(place) > 1 / 3

    def boilerplate(self, place: int) -> float:
        """About what share of the note's phrases a template or many other notes have too."""
        phrases = self._samples[place].phrases
        return len(self._boilerplate.intersection(phrases)) / (len(phrases) or 1)

    def same_words(self, first: int, second: int) -> float:
        """How alike the words of two notes are, from 0 to 1. A rare word counts most."""
        ours, theirs = self._weights(first), self._weights(second)
        return math.fsum(ours[word] * theirs[word] for word in ours.keys() & theirs.keys())

    def _weigh(self, place: int) -> dict[str, float]:
        # A small vault cannot show which words are rare, so it counts as part of a larger one.
        total = len(self._samples) + 50
        weights = {
            word: math.log(1 + count) * math.log(total / self._notes_with[word])
            for word, count in self._samples[place].words.items()
        }
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items()}


def _own_text(note: Note) -> str:
    return without_quotes(note.body).strip()


def _words(text: str) -> list[bytes]:
    spaced = _BEYOND_ASCII.sub(lambda run: _spaced(run[0]), folded(_NOT_TEXT.sub(" ", text)))
    return spaced.encode().translate(_SEPARATORS).split()


@lru_cache(maxsize=2**10)
def _spaced(signs: str) -> str:
    return "".join(
        f" {sign} " if _UNSPACED.match(sign) else sign if sign.isalnum() else " " for sign in signs
    )


def _phrases(words: list[bytes]) -> set[int]:
    runs = zip(*(words[start:] for start in range(_PHRASE_WORDS)), strict=False)
    return set(map(crc32, map(b" ".join, runs)))


def _sample(text: str) -> _Sample:
    words = _words(text)
    counts = ((word.decode(), count) for word, count in Counter(words).most_common())
    telling = (
        (word, count)
        for word, count in counts
        if (len(word) > 2 or not word.isascii()) and word not in _COMMON and not word.isdecimal()
    )
    return _Sample(nsmallest(_SAMPLED_PHRASES, _phrases(words)), dict(islice(telling, _SAMPLED_WORDS)))
