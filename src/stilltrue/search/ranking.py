"""Which notes a text finds, and how well each fits it."""

from collections import defaultdict
from collections.abc import Callable
from math import log
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.index.notes import Index
from stilltrue.index.questions import Query, all_of
from stilltrue.index.words import Term, tokens

if TYPE_CHECKING:
    from stilltrue.search.meaning import Near

Passes = Callable[[str], bool]

# Neighbouring words count together too, as in Metzler and Croft's sequential dependence model.
_SMALL_WORD_WEIGHT, _PAIR_WEIGHT = 0.3, 0.4
# Of the index's columns. Halved, so that a word's second and third use still count.
_QUESTION_WEIGHTS = (5, 5, 1.5, 0.5, 0.5, 1.5)
_FTS5_LEAST_RARITY = 1e-6
_WORDS_BESIDE_MEANING = 0.2  # what the best fit by words adds to a cosine
_LEAST_COSINE = 0.2
_LEAST_SHARE_OF_NEAREST = 0.6


class Fit(NamedTuple):
    """The greater, the better."""

    exactness: tuple[bool, ...]  # see `_exact_fits`. Empty for a note that lacks some of the words
    score: float

    @property
    def is_named(self) -> bool:
        """Whether the text is the note's title, or a whole sentence that the note has word for word."""
        return any(self.exactness[:1] + self.exactness[2:3])


class Ranking(NamedTuple):
    fits: dict[str, Fit]
    matched: str


def by_words(index: Index, query: Query, passes: Passes) -> Ranking:
    if not query.terms:
        holders = index.holding(query.signs) if query.signs else {}
        return Ranking({path: Fit((titled,), 0) for path, titled in holders.items() if passes(path)}, "all")
    whole = all_of(query.terms)
    is_exact = not query.is_question or any(
        any(map(passes, index.matching(expression))) for expression in (_in_title(whole), query.phrase)
    )
    for matched, expression in (("all", whole), ("prefix", all_of(query.terms, prefix=True))) * is_exact:
        if scores := {path: score for path, score in index.matching(expression).items() if passes(path)}:
            return Ranking(_exact_fits(index, query, expression, scores), matched)
    fits = _loose_fits(index, query, passes)
    return Ranking(fits, "all" if fits.keys() <= index.matching(whole).keys() else "any")


def _in_title(expression: str) -> str:
    return f"{{title title_joined}} : ({expression})"


def _exact_fits(index: Index, query: Query, expression: str, scores: dict[str, float]) -> dict[str, Fit]:
    titled, signed = index.matching(_in_title(expression)), index.holding(query.signs) if query.signs else {}
    verbatim = index.matching(query.phrase) if query.is_question else {}
    wanted = "".join(tokens(query.text))

    def exactness(path: str) -> tuple[bool, ...]:
        is_title = path in titled and "".join(tokens(index.card(path).title)) == wanted
        return is_title, path in titled, path in verbatim, path in signed

    return {path: Fit(exactness(path), -score) for path, score in scores.items()}


def _loose_fits(index: Index, query: Query, passes: Passes) -> dict[str, Fit]:
    found, small, pairs = (_scores(index, terms) for terms in (query.telling, query.small, query.pairs))
    quoting = index.matching(all_of(query.quoted)) if query.quoted else {}
    paths = [*filter(passes, quoting)] or filter(passes, found)
    return {
        path: Fit((), found[path] + _SMALL_WORD_WEIGHT * small[path] + _PAIR_WEIGHT * pairs[path])
        for path in paths
    }


def _scores(index: Index, terms: list[Term]) -> dict[str, float]:
    """BM25 with Lucene's measure of rarity. By FTS5's, a word that half of a vault has counts for nothing."""
    scores = defaultdict[str, float](float)
    for phrase in dict.fromkeys(phrase for term in terms for phrase in term.phrases):
        found = index.matching(phrase, _QUESTION_WEIGHTS)
        odds = (index.size - len(found) + 0.5) / (len(found) + 0.5)
        rarity = log(1 + odds) / (log(odds) if odds > 1 else _FTS5_LEAST_RARITY)
        for path, score in found.items():
            scores[path] -= rarity * score
    return scores


def with_meaning(ranking: Ranking, query: Query, nearness: dict[str, "Near"], passes: Passes) -> Ranking:
    """Notes that have the very words stay first. A phrase in quotes is still demanded."""
    cosines = {path: near.score for path, near in nearness.items() if passes(path)}
    least = max(_LEAST_COSINE, _LEAST_SHARE_OF_NEAREST * max(cosines.values(), default=0))
    near = {path: Fit((), 0) for path, cosine in cosines.items() if cosine >= least and not query.quoted}
    best = max((fit.score for fit in ranking.fits.values()), default=0) or 1
    fits = {
        path: fit._replace(score=cosines.get(path, 0) + _WORDS_BESIDE_MEANING * fit.score / best)
        for path, fit in (near | ranking.fits).items()
    }
    return Ranking(fits, ranking.matched if len(fits) == len(ranking.fits) else "any")
