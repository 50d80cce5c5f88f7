"""What a person typed into a search: its terms, and whether it is a question."""

import re
from collections.abc import Iterable
from itertools import pairwise

from stilltrue.index.words import Term, spaced, tokens
from stilltrue.patterns import regex

_MOST_TERMS = 64
_MOST_TOKENS = 64
_TERM = regex(r'"([^"]+)"|(\S+)')
# English words that hold a sentence together and say nothing of its subject.
_SMALL_WORDS = """
    a about after all also am an and any are as at be because been before being but by can could did do does
    doing for from had has have having he her here him his how i if in into is it its me might must my no nor
    not of on or our ours she should so some such than that the their them then there these they this those to
    us was we were what when where whether which while who whom whose why will with would you your
"""
_SMALL = frozenset(_SMALL_WORDS.split())
_CONTRACTED = regex(r"(?:n?['\u2019]t|['\u2019](?:s|m|d|re|ve|ll))\b", re.IGNORECASE)


class Query:
    def __init__(self, text: str) -> None:
        self.text = text
        self.signs: list[str] = []  # the words that have no letter or digit, such as `§`
        self.quoted: list[Term] = []
        self.small: list[Term] = []
        self._typed: list[Term] = []
        for phrase, word in _TERM.findall(text)[: 4 * _MOST_TERMS]:
            term = Term(tuple(tokens(phrase or word)[:_MOST_TOKENS]))
            if not term.tokens:
                self.signs += spaced(phrase or word).replace("\0", "").split()
                continue
            self._typed.append(term)
            if phrase:
                self.quoted.append(term)
            elif _CONTRACTED.sub("", word.replace("an't", "an")).lower().strip("?!.,:;") in _SMALL:
                self.small.append(term)
        self.terms = list(dict.fromkeys(self._typed))[:_MOST_TERMS]

    @property
    def is_question(self) -> bool:
        """Its answer need not have every word."""
        is_sentence = len(self.terms) > 2 and bool(self.small)
        return is_sentence or (len(self.terms) > 1 and self.text.rstrip().endswith(("?", "\uff1f")))

    @property
    def telling(self) -> list[Term]:
        """The terms that tell of the subject."""
        terms = [term for term in self.terms if term in self.quoted or term not in self.small] or self.terms
        return [piece for term in terms for piece in term.pieces()][:_MOST_TERMS]

    @property
    def pairs(self) -> list[Term]:
        neighbours = (pair for pair in pairwise(self._typed) if not set(pair) <= set(self.small))
        return [Term(first.tokens + second.tokens) for first, second in neighbours][:_MOST_TERMS]

    @property
    def phrase(self) -> str:
        """The expression for all of it, word for word."""
        return Term(tuple(token for term in self._typed for token in term.tokens)[:_MOST_TOKENS]).expression()


def all_of(terms: Iterable[Term], prefix: bool = False) -> str:
    return " AND ".join(term.expression(prefix) for term in dict.fromkeys(terms))


def any_of(terms: Iterable[Term]) -> str:
    return " OR ".join(term.expression() for term in dict.fromkeys(terms))
