"""Have the reader word a decision. Its answer is untrusted: a claim counts only if its quote was said."""

import json
import tempfile
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.cache import Cache, digest
from stilltrue.drafts.work import Work
from stilltrue.patterns import regex
from stilltrue.reader.process import ReaderError
from stilltrue.reader.readers import NoteReader
from stilltrue.reader.request import object_schema
from stilltrue.transcripts.records import REQUEST, Turn

SECTIONS = ("context", "decision", "alternatives", "consequences")

_MOST_CLAIMS, _LONGEST_CLAIM = 20, 400
_SHORTEST_QUOTE, _LONGEST_QUOTE = 15, 400  # in bytes and in characters, since a few Chinese ones say much
_ROOM, _LEAST_ROOM = 60_000, 200  # for all messages, and for one
_TEXT = {"type": "string"}
_CLAIM = object_schema({"section": _TEXT | {"enum": [*SECTIONS]}, "text": _TEXT, "quote": _TEXT})
_SCHEMA = object_schema(
    {"title": _TEXT, "claims": {"type": "array", "items": _CLAIM}, "code": {"type": "array", "items": _TEXT}}
)
_NAME_OR_NUMBER = regex(r"`[^`]+`|\d+")
_WORD = regex(r"[^\W\d]\w*|\d+")
_NUMBER = regex(r"\d+")
_LINK = regex(r"\[([^][]+)\]\([^()\s]*\)")


class DraftClaim(NamedTuple):
    section: str
    text: str
    quote: str
    is_developers: bool  # whose words the quote is; otherwise the agent's


class DraftWording(NamedTuple):
    title: str  # empty if it has a name or a number that nobody said
    claims: list[DraftClaim]
    code: list[str]  # what carries the decision out
    dropped: int

    @property
    def has_decision(self) -> bool:
        return any(claim.section == "decision" for claim in self.claims)


def ask_for_wording(reader: NoteReader, work: Work, code: list[str], cache: Cache) -> DraftWording:
    """Run the reader once, in an empty folder. Raises ReaderError.

    A wording with a decision is remembered, so a draft that is refused as a twin is not paid for again.
    """
    turns = _fitted(work.turns)
    request = {
        "schema": 1,
        "instructions": Path(__file__).with_name("instructions.md").read_text("utf-8"),
        "answer_schema": _SCHEMA,
        "conversation": [
            {"from": "developer" if turn.role == REQUEST else "agent", "text": turn.text} for turn in turns
        ],
        "code": code,
    }
    key = digest("wording", json.dumps([reader.words, request]))
    if known := cache.get(key):
        title, claims, *rest = json.loads(known)
        return DraftWording(title, [*map(DraftClaim._make, claims)], *rest)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        wording = _checked(reader.ask(request, Path(folder).resolve()).answer, turns, code)
    if wording.has_decision:
        cache.put(key, json.dumps(wording))
        cache.save()
    return wording


def _fitted(turns: list[Turn]) -> list[Turn]:
    """Cut the longest messages, which are pasted logs, and then leave out the middle, until all fit."""
    most = max(len(turn.text) for turn in turns)
    while most > _LEAST_ROOM and sum(min(most, len(turn.text)) for turn in turns) > _ROOM:
        most = max(_LEAST_ROOM, most * 4 // 5)
    half = _ROOM // _LEAST_ROOM // 2
    kept = turns[:half] + turns[half:][-half:]
    return [turn._replace(text=turn.text[:most]) for turn in kept]


def _checked(answer: Any, turns: list[Turn], code: list[str]) -> DraftWording:
    rows = answer.get("claims") if isinstance(answer, dict) else None
    if not isinstance(rows, list):
        raise ReaderError("its answer is not an object with a list of `claims`")
    said = [(_comparable(turn.text), turn.role == REQUEST) for turn in turns]
    whole = " ".join([*(text for text, _ in said), *code])
    known = {*_WORD.findall(whole), *_NUMBER.findall(whole)}

    def is_grounded(text: str) -> bool:
        return set(_WORD.findall(_comparable(" ".join(_NAME_OR_NUMBER.findall(text))))) <= known

    claims: dict[str, DraftClaim] = {}
    for row in rows[:_MOST_CLAIMS]:
        section, text, quote = (_text(row, name) for name in ("section", "text", "quote"))
        wanted = _comparable(quote)
        is_fit = section in SECTIONS and 0 < len(text) <= _LONGEST_CLAIM and is_grounded(text)
        is_quote = len(wanted.encode(errors="replace")) >= _SHORTEST_QUOTE and len(quote) <= _LONGEST_QUOTE
        speakers = [is_developer for message, is_developer in said if wanted in message]
        if is_fit and is_quote and speakers:
            claims.setdefault(text, DraftClaim(section, text, quote, speakers[0]))
    title, chosen = _text(answer, "title"), answer.get("code")
    chosen = [each for each in code if each in chosen] if isinstance(chosen, list) else []
    return DraftWording(title * is_grounded(title), [*claims.values()], chosen, len(rows) - len(claims))


def _text(row: Any, name: str) -> str:
    value = row.get(name) if isinstance(row, dict) else None
    return value.strip() if isinstance(value, str) else ""


def _comparable(text: str) -> str:
    """The text without what a model does not copy: line ends, bold, backticks and the targets of links."""
    text = _LINK.sub(r"\1", text)
    return " ".join(unicodedata.normalize("NFC", text).replace("**", "").replace("`", "").split())
