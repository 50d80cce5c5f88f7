"""Rules on frontmatter that cannot be read, and on words outside the conventions."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from stilltrue.config import CONFIG_FILE
from stilltrue.errors import Problem, TextError
from stilltrue.lint.context import LintContext
from stilltrue.patterns import regex
from stilltrue.prose.text.history import is_history
from stilltrue.vault.note import RELATIONS, TYPES, Note

_JOINED_WORDS = regex(r"[a-z]+(?:_[a-z]+)+")


def invalid_frontmatter(survey: LintContext) -> Iterator[Problem]:
    yield from (note.problem for note in survey.vault.managed_notes() if note.problem)
    for note in survey.notes:
        # Elsewhere `date: spring 1999` is the author's business.
        if note.type in TYPES or note.get("code_refs"):
            for name in ("date", "updated", "verified"):
                try:
                    note.date(name)
                except TextError as error:
                    yield error.at(note.path)


def unknown_type(survey: LintContext) -> Iterator[Problem]:
    for note in survey.notes:
        if note.has_type and note.type not in survey.types and not is_history(note):
            yield from _unknown_value(note, "type", "types", survey.types)


def unknown_status(survey: LintContext) -> Iterator[Problem]:
    for note in survey.notes:
        if note.status not in survey.statuses and not is_history(note):
            yield from _unknown_value(note, "status", "statuses", survey.statuses)


def _unknown_value(note: Note, name: str, setting: str, known: tuple[str, ...]) -> Iterator[Problem]:
    value = note.word(name)[:60]
    # `type: "[[Books]]"` is another scheme, in which a link sorts the note into a category.
    if "[[" not in value or note.get("code_refs"):
        remedy = f"{_remedy(value, known)}, or add it to `{setting}` in {CONFIG_FILE}"
        yield Problem(note.path, note.line(name), f"`{value}` is not a {name}. {remedy}")


def unknown_relation(survey: LintContext) -> Iterator[Problem]:
    for path, relations in survey.relations.items():
        for kind, _, line, place in relations:
            if kind in RELATIONS:
                continue
            # Outside the Relations section, `- See [[Note]]` and `- Amended [[Note]]` are only prose.
            if place == "relations section" or _JOINED_WORDS.fullmatch(kind):
                yield Problem(path, line, f"`{kind[:60]}` is not a relation. {_remedy(kind, RELATIONS)}")


@lru_cache(maxsize=1024)
def _remedy(word: str, known: Sequence[str]) -> str:
    from rapidfuzz import fuzz, process

    near = process.extractOne(word.lower(), known, scorer=fuzz.ratio, score_cutoff=75)
    return f"Write `{near[0]}`, if that is meant" if near else "Use one of " + ", ".join(known)
