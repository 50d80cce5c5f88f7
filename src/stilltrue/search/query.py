"""Find notes by their text."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.errors import StilltrueError
from stilltrue.index.excerpts import Sought, excerpt
from stilltrue.index.notes import Card, Index
from stilltrue.index.questions import Query
from stilltrue.prose.text.records import is_record
from stilltrue.search.in_force import best_notes
from stilltrue.search.ranking import Fit, Ranking, by_words, with_meaning
from stilltrue.wording import some

if TYPE_CHECKING:
    from stilltrue.search.meaning import Meaning

SEARCH_LIMIT = 20


class Hit(NamedTuple):
    note: Card
    is_record: bool
    heading: str | None
    snippet: str


class Found(NamedTuple):
    hits: tuple[Hit, ...]
    omitted: int
    matched: str  # whether they have "all" the words, all their beginnings ("prefix"), or just "any"
    is_semantic: bool
    warnings: tuple[str, ...]  # of filters that no note of the vault passes, and of a model that failed

    def as_json(self) -> dict[str, Any]:
        notes = [
            {**hit.note.as_json(), "snippet": hit.snippet, "heading": hit.heading, "record": hit.is_record}
            for hit in self.hits
        ]
        return {
            "notes": notes,
            "omitted": self.omitted,
            "matched": self.matched,
            "semantic": self.is_semantic,
            "warnings": [*self.warnings],
        }


def search(
    index: Index,
    text: str,
    project: str | None = None,
    type: str | None = None,
    status: str | None = None,
    limit: int = SEARCH_LIMIT,
    meaning: "Meaning | None" = None,
) -> Found:
    """The best fits, with the notes that are in force first. With no text, all that pass the filters."""
    members = index.in_project(project) if project else set()

    def passes(path: str) -> bool:
        return (
            (not project or path in members)
            and (not type or index.card(path).type == type.strip().lower())
            and (not status or index.card(path).status == status.strip().lower())
        )

    query, nearness, warnings = Query(text), None, []
    if text.strip():
        ranking = by_words(index, query, passes)
    else:
        ranking = Ranking({card.path: Fit((False,), 0) for card in index.cards() if passes(card.path)}, "all")
    try:
        nearness = meaning and meaning.of_notes(index, text)
    except StilltrueError as error:
        warnings.append(f"{error} This search is by words alone.")
    if nearness and query.terms:
        ranking = with_meaning(ranking, query, nearness, passes)
    kept = best_notes(index, query, ranking.fits, limit, by_meaning=bool(nearness))
    omitted = len(ranking.fits) - len(kept)
    sought = Sought(query.telling if ranking.matched == "any" else query.terms, query.signs)

    def hit(card: Card) -> Hit:
        is_by_meaning = nearness and not ranking.fits[card.path].exactness
        section = nearness[card.path].section if nearness and is_by_meaning else -1
        note = index.note(card.path)
        return Hit(card, is_record(note, index.vault), *excerpt(note, sought, section))

    filters = {"project": None if members else project, "type": type, "status": status}
    warnings += () if kept else _unknown_values(index, filters)
    return Found(tuple(map(hit, kept)), omitted, ranking.matched, nearness is not None, tuple(warnings))


def _unknown_values(index: Index, filters: dict[str, str | None]) -> Iterator[str]:
    """A mistyped filter must not pass for a vault that has nothing on the subject."""
    for name, value in filters.items():
        if not value:
            continue
        known = sorted({getattr(card, name) for card in index.cards()} - {""})
        if value.strip().lower() not in known:
            yield f"No note has the {name} `{value}`." + (f" In use: {some(known, 50)}." if known else "")
