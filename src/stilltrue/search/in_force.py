"""Put the notes that are in force before records and retired notes, unless the words ask for those."""

from heapq import heapify, heappop, heappush
from typing import NamedTuple

from stilltrue.index.notes import Card, Index
from stilltrue.index.questions import Query
from stilltrue.patterns import regex
from stilltrue.prose.cues.records import DECISION_PATH, RECORD_TYPE
from stilltrue.prose.text.records import is_record
from stilltrue.search.ranking import Fit

# What a record keeps of its score, and a decision gains. Cosines lie closer together than scores by words do.
_BY_WORDS, _BY_MEANING = (0.7, 1.2), (0.9, 1.05)
# Other kinds, such as "task" and "session", are mostly subjects, and ask only for a record of that name.
_PLAIN_KIND = regex(
    "plan|report|prd|rfc|proposal|retro|retrospective|postmortem|incident|meeting|changelog|handover|ledger"
    "|audit|review|investigation"
)
_ASKS_FOR_RECORD = regex(
    r"\b(?:(?i:release notes|post-mortems?)|20\d\d-[01]\d"
    r"|(?!UTF|SHA|ISO|AES|RSA|HTTP|ADR)[A-Z]{2,8}-\d{2,})\b"
)
_ASKS_FOR_RETIRED = regex(
    r"(?i)\b(?:superseded|deprecated|archived|retired|obsolete"
    r"|former(?:ly)?|previously|originally|we used to)\b"
)
_ASKS_FOR_DECISION = regex(r"(?i)\b(?:why|decided?|decisions?|chose|choose|chosen|rationale|instead of)\b")
_WORD = regex(r"[^\W_]+")


class _Standing(NamedTuple):
    """The keys by which one note is chosen. The lower, the sooner."""

    lacks: tuple[bool, ...]  # of `Fit.exactness`
    loss: float  # its score, negated
    path: str
    is_weighed: bool = False


def best_notes(index: Index, query: Query, fits: dict[str, Fit], limit: int, by_meaning: bool) -> list[Card]:
    """Return the best `limit` notes, or all for 0, in the order to show them.

    A record is chosen by a part of its score, so that one that alone has the answer is not pushed off the
    list. Of the chosen notes that have all the words, the living ones then go first. Retired notes go last.
    """
    kept_by_record, gain = _BY_MEANING if by_meaning else _BY_WORDS
    wants_retired = bool(_ASKS_FOR_RETIRED.search(query.text))
    kinds = _kinds_named(index, query, fits)
    is_asked = _ASKS_FOR_RECORD.search(query.text) or any(map(_PLAIN_KIND.fullmatch, kinds))
    wants_records = wants_retired or is_asked or not query.text.strip()
    wants_decision = not wants_records and _ASKS_FOR_DECISION.search(query.text)

    def is_unwanted(card: Card) -> bool:
        return card.is_retired and not wants_retired

    def gives_way(card: Card) -> bool:
        is_named = fits[card.path].is_named or kinds & _words(f"{card.path} {card.title} {card.type}")
        if wants_records or is_named or card.is_retired:
            return False
        return is_record(index.note(card.path), index.vault)

    def standing(path: str) -> _Standing:
        card, (exactness, score) = index.card(path), fits[path]
        lacks = (not exactness or is_unwanted(card), not exactness, *(not each for each in exactness))
        return _Standing(lacks, -score * (gain if wants_decision and _is_decision(card) else 1), path)

    # To tell a record, its file must be read. That only lowers a note, so it can wait until the note is next.
    waiting, chosen, records = [*map(standing, fits)], list[Card](), set()
    heapify(waiting)
    while waiting and len(chosen) < (limit or len(fits)):
        lacks, loss, path, is_weighed = heappop(waiting)
        if is_weighed or not gives_way(index.card(path)):
            chosen.append(index.card(path))
        else:
            records.add(path)
            lacks = (*lacks[:2], *(True for _ in lacks[2:]))
            heappush(waiting, _Standing(lacks, loss * kept_by_record, path, True))

    def place(card: Card) -> tuple[bool, ...]:
        is_exact = bool(fits[card.path].exactness)
        return is_unwanted(card), not is_exact, is_exact and card.path in records

    return sorted(chosen, key=place)


def _kinds_named(index: Index, query: Query, fits: dict[str, Fit]) -> set[str]:
    """Return the kinds of record that the words name. Beside a living "Query plans", "plan" is none."""
    words = _words(query.text)
    kinds = {word for word in words if _PLAIN_KIND.fullmatch(word) or RECORD_TYPE.pattern.fullmatch(word)}
    subject = _words(" ".join(token for term in query.telling for token in term.tokens)) - kinds
    for card in map(index.card, fits if kinds else ()):
        title = _words(card.title)
        if title & kinds and title & subject and not is_record(index.note(card.path), index.vault):
            kinds -= title
    return kinds


def _is_decision(card: Card) -> bool:
    path = "-".join(_WORD.findall(card.path.lower()))
    return card.type == "decision" or bool(DECISION_PATH.pattern.search(path))


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in _WORD.findall(text.lower())}
