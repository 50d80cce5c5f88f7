"""Which titles say the same thing. Each title gets a key, so no two need comparing."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from stilltrue.paths import folded
from stilltrue.patterns import regex

# A second edition of such a note is a fork. Of any other, it may be the next entry of a series.
REVISED_TYPES = ("decision", "architecture", "runbook", "reference", "index")

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DATE = regex(
    r"(?<![^\W_])(?:20\d\d[-./ _](?:0[1-9]|1[0-2])(?:[-./ _][0-3]\d)?|20\d\d[01]\d[0-3]\d"
    rf"|(?:\d\d? )?{_MONTH}[ -](?:\d\d?,? )?20\d\d)(?![^\W_])"
)
_COPY_MARK = regex(r"(?:[ _(-]{1,3}(?:v\d{1,2}|copy|final|updated|revised|new|old)\)?| \(\d\)){1,3}$")
_WORD = regex(r"[^\W_]+(?:\+\+|#)?")
_FILLERS = frozenset(["a", "an", "and", "at", "each", "every", "for", "in", "is", "of", "on", "our", "the"])
# With one of these, the order of the words carries the meaning: "JSON to YAML".
_DIRECTIONS = frozenset(["after", "before", "from", "instead", "into", "not", "over", "than", "to", "with"])
_LONGEST_TITLE = 300
_TYPO_LENGTHS = range(6, 30)  # of the words in which one edit is a slip rather than another word
_LEAST_WITH_WRONG_LETTER = 9


class Title(NamedTuple):
    words: tuple[str, ...]  # those that carry meaning, in the singular
    edition: str  # the date, `v2` or `copy` that tells it from its namesakes


def read_title(text: str) -> Title:
    text = folded(text[:_LONGEST_TITLE]).strip()
    dates = _DATE.findall(text)
    text = _DATE.sub(" ", text).rstrip(" _-(),") if dates else text
    mark = _COPY_MARK.search(text)
    words = _WORD.findall(text[: mark.start()] if mark else text)
    # A last word is never a filler: "Plan A".
    kept = [word for word in words[:-1] if word not in _FILLERS] + words[-1:]
    edition = [*dates, *(_WORD.findall(mark[0]) if mark else ())]
    return Title(tuple(map(_singular, kept)), " ".join(edition))


def _singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    is_plural = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is", "https"))
    return word[:-1] if is_plural else word


def _is_slip(word: str, other: str) -> bool:
    from rapidfuzz.distance import OSA

    is_replaced = len(word) == len(other) and sorted(word) != sorted(other)
    # In a short word, another letter mostly makes another word: "reader", "render".
    return OSA.distance(word, other) == 1 and not (is_replaced and len(word) < _LEAST_WITH_WRONG_LETTER)


class Vocabulary:
    """The words of some titles, where those that differ by one slip of the keys count as one word."""

    def __init__(self, titles: Iterable[Title]) -> None:
        words = {word for title in titles for word in title.words if len(word) in _TYPO_LENGTHS}
        self._spelling: dict[str, str] = {}
        # Two words are one edit apart only if dropping a letter from each leaves the same rest.
        by_rest: dict[str, list[str]] = defaultdict(list)
        for word in sorted(word for word in words if word.isascii() and word.isalpha()):
            # The first letter stays: "batching" is not "patching".
            rests = [word[:at] + word[at + 1 :] for at in range(1, len(word) + 1)]
            near = (other for rest in rests for other in by_rest.get(rest, ()))
            if same := next((other for other in near if _is_slip(word, other)), None):
                self._spelling[word] = same
            else:
                for rest in rests:
                    by_rest[rest].append(word)

    def words(self, title: Title) -> list[str]:
        return [self._spelling.get(word, word) for word in title.words]

    def key(self, title: Title) -> str:
        """Equal for titles that differ only in case, punctuation, fillers, plurals, typos and word order."""
        words = self.words(title)
        if _DIRECTIONS.isdisjoint(words):
            # Numbers keep their order: "Phase 1 step 2".
            words.sort(key=lambda word: word if word.isalpha() else "")
        return " ".join(words)

    def overlap(self, first: Title, second: Title) -> float:
        """The share of their words that two titles have in common, from 0 to 1."""
        ours, theirs = set(self.words(first)), set(self.words(second))
        return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)
