"""Whether what a sentence says of some code would fit the code that has taken its place."""

from collections import Counter

from stilltrue.codebase.history.successors import name_words
from stilltrue.patterns import regex
from stilltrue.prose.text.spans import is_compound

_NAME = regex(r"[A-Za-z_]\w+")
_SHORTEST_PART = 4


def lost_words(said: str, before: str, after: str) -> set[str]:
    """The words of a sentence that the old code has and the new code lacks.

    A plain word counts if the old code repeats it, also within names, as "scopes" is in `default_scope`.
    """
    gone = {*_NAME.findall(before)} - {*_NAME.findall(after)}
    counts, left = Counter(_parts(before)), {*_parts(after)}
    return {
        word
        for word in _NAME.findall(said)
        if (
            word in gone
            if is_compound(word)
            else any(counts[part] > 1 and part not in left for part in _parts(word))
        )
    }


def shared_share(before: str, after: str) -> float:
    """The share of the old code's names that the new code has too."""
    had, has = ({*_NAME.findall(code)} for code in (before, after))
    return len(had & has) / max(1, len(had))


def _parts(text: str) -> list[str]:
    return [each.removesuffix("s") for each in name_words(text) if len(each) >= _SHORTEST_PART]
