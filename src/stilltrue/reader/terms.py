"""The terms by which a note and a change to the code are matched: names, file names and plain words.

A name keeps its spelling after a backtick, as in "`drain_queue". A plain word is its stem in lower case.
"""

from collections.abc import Iterable
from functools import lru_cache

from stilltrue.patterns import regex

NAME = "`"
_TOKEN = regex(r"\d+(?:\.\d+){1,3}|[^\W\d][\w-]{1,80}(?:\.[a-z]{1,4}\b(?![(\w]))?|\d{2,12}")
_PART = regex(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_COMPOUND = regex(r"\w[_.-]\w|[a-z][A-Z]")
_CODE = regex(r"(?s)```.*?```|`[^`\n]+`")
_ENDING = regex(r"(?<=\w{3})(?:ies|ied|ing|es|ed|[esy])$")
_COMMON_WORDS = """
    the and for with that this from are was were has have not but all any can will its into when then than
    each you your use used uses using one two new get set see also only more may should must does how what
    which let mut pub def self const var return true false none null some else elif impl async await import
    export function class type string str int bool void err error result option value name test tests src
"""
_COMMON = frozenset(_COMMON_WORDS.split())


@lru_cache(maxsize=2**16)
def _terms(token: str) -> tuple[str, ...]:
    """Return the token as a name, and then its plain words."""
    if token.lower() in _COMMON or len(token) < 3:
        return ()
    parts = (part.lower() for part in _PART.findall(token) if len(part) > 2)
    return NAME + token.replace("-", "_"), *(_ENDING.sub("", part) for part in parts if part not in _COMMON)


def code_terms(lines: Iterable[str]) -> set[str]:
    return {term for token in set(_TOKEN.findall("\n".join(lines))) for term in _terms(token)}


def note_terms(text: str) -> set[str]:
    """Return the terms of prose. Outside backticks a word is a name only if it is built like one."""
    terms = code_terms(_CODE.findall(text))
    for token in set(_TOKEN.findall(text)):
        terms.update(_terms(token) if is_compound(token) or token.isdigit() else _terms(token)[1:])
    return terms


def is_compound(token: str) -> bool:
    return bool(_COMPOUND.search(token))
