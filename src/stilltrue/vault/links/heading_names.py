"""Which heading a link's fragment names."""

from collections.abc import Iterable
from urllib.parse import unquote

from stilltrue.paths import folded
from stilltrue.patterns import regex

_PUNCTUATION = regex(r"[\W_]+")
_MARKDOWN_DESTINATION = regex(r"\]\([^()]*+\)")


def bare(text: str) -> str:
    """Without case and punctuation, which links to headings drop and change freely."""
    return _PUNCTUATION.sub("", folded(text))


def heading_names(texts: Iterable[str]) -> set[str]:
    return {bare(form) for text in texts for form in {text, _MARKDOWN_DESTINATION.sub("", text)}}


def fragment_names(fragment: str) -> set[str]:
    """What it may share with `heading_names`: as a whole, decoded, or in one of its steps."""
    return set(map(bare, (fragment, unquote(fragment), *fragment.split("#")))) - {""}
