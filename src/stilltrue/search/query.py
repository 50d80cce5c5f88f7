"""Find notes by their text."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from stilltrue.index.capping import capped
from stilltrue.index.notes import Card, Index
from stilltrue.index.words import MOST_TERMS, Term, read_terms, searchable_body, tokens
from stilltrue.wording import some

SEARCH_LIMIT = 20
_SNIPPET_LENGTH = 160
_MOST_SNIPPET_SOURCE = 100_000  # letters from the top of a note


class Hit(NamedTuple):
    note: Card
    snippet: str


class Found(NamedTuple):
    hits: tuple[Hit, ...]
    omitted: int
    matched: str  # "all" the words; failing that their beginnings, "prefix"; failing that "any"
    warnings: tuple[str, ...]  # of filters that no note of the vault passes

    def as_json(self) -> dict[str, Any]:
        notes = [{**hit.note.as_json(), "snippet": hit.snippet} for hit in self.hits]
        return {
            "notes": notes,
            "omitted": self.omitted,
            "matched": self.matched,
            "warnings": [*self.warnings],
        }


def search(
    index: Index,
    text: str,
    project: str | None = None,
    type: str | None = None,
    status: str | None = None,
    limit: int = SEARCH_LIMIT,
) -> Found:
    """Live notes before retired ones, and in each, titles first. With no text, all that pass the filters."""
    members = index.in_project(project) if project else set()

    def passes(card: Card) -> bool:
        return (
            (not project or card.path in members)
            and (not type or card.type == type.strip().lower())
            and (not status or card.status == status.strip().lower())
        )

    terms, matched = read_terms(text), "all"
    cards = [] if text.strip() else sorted(filter(passes, index.cards()), key=lambda card: card.is_retired)
    for how, expression in _attempts(terms):
        scores = index.matching(expression)
        if cards := list(filter(passes, map(index.card, scores))):
            cards, matched = _ranked(index, cards, scores, how != "any" and expression, text), how
            break
    kept, omitted = capped(cards, limit)
    hits = tuple(Hit(card, _snippet(index, card, terms)) for card in kept)
    filters = {"project": None if members else project, "type": type, "status": status}
    return Found(hits, omitted, matched, () if hits else tuple(_unknown_values(index, filters)))


def _unknown_values(index: Index, filters: dict[str, str | None]) -> Iterator[str]:
    """A mistyped filter must not pass for a vault that has nothing on the subject."""
    for name, value in filters.items():
        if not value:
            continue
        known = sorted({getattr(card, name) for card in index.cards()} - {""})
        if value.strip().lower() not in known:
            yield f"No note has the {name} `{value}`." + (f" In use: {some(known, 50)}." if known else "")


def _attempts(terms: list[Term]) -> Iterator[tuple[str, str]]:
    if terms:
        yield "all", " AND ".join(term.expression() for term in terms)
        yield "prefix", " AND ".join(term.expression(prefix=True) for term in terms)
        pieces = [piece for term in terms for piece in term.pieces()][:MOST_TERMS]
        if len(pieces) > 1:
            yield "any", " OR ".join(piece.expression() for piece in pieces)


def _ranked(
    index: Index, cards: list[Card], scores: dict[str, float], whole: str | bool, text: str
) -> list[Card]:
    in_title = index.matching(f"{{title title_joined}} : ({whole})") if whole else {}
    wanted = "".join(tokens(text))

    def rank(card: Card) -> tuple[object, ...]:
        titled = card.path in in_title
        is_title = titled and "".join(tokens(card.title)) == wanted
        return card.is_retired, not is_title, not titled, scores[card.path], card.path

    return sorted(cards, key=rank)


def _snippet(index: Index, card: Card, terms: list[Term]) -> str:
    """The line that holds most of the terms, else the first line of prose."""
    body = searchable_body(index.note(card.path))[:_MOST_SNIPPET_SOURCE]
    stems = [stem[: max(4, len(stem) - 3)] for stem in ("".join(term.tokens) for term in terms)]

    def found_in(text: str) -> int:
        letters = "".join(tokens(text))
        return sum(stem in letters for stem in stems)

    prose = [
        line for line in map(str.strip, body.split("\n")) if line and not line.startswith(("#", "```", "---"))
    ]
    best = max(prose, key=lambda line: (found_in(line), not line.startswith(("%%", "<!--"))), default="")
    line = " ".join(best.split())
    starts = range(0, max(1, len(line) - _SNIPPET_LENGTH // 2), _SNIPPET_LENGTH // 2)
    start = max(starts, key=lambda start: found_in(line[start : start + _SNIPPET_LENGTH]))
    end = start + _SNIPPET_LENGTH
    return "…" * (start > 0) + line[start:end] + "…" * (end < len(line))
