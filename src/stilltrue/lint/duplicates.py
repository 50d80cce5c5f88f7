"""Rules on two notes where there should be one."""

from collections.abc import Iterator

from stilltrue.errors import Problem
from stilltrue.lint.context import LintContext
from stilltrue.vault.note import Note
from stilltrue.vault.titles import REVISED_TYPES

_MOST_FORKS = 3  # more dated notes of one name, and of no such type, are a series


def near_duplicate_title(survey: LintContext) -> Iterator[Problem]:
    for namesakes in survey.namesakes:
        firsts: dict[str, Note] = {}
        for note, title in namesakes:
            first = firsts.setdefault(title.edition, note)
            if first is not note and _are_rivals(survey, first, note):
                message = f"`{first.path}` has nearly the same title. Merge the two, or retitle one"
                yield Problem(note.path, note.line("title"), message)


def dated_fork(survey: LintContext) -> Iterator[Problem]:
    for namesakes in survey.namesakes:
        original, original_title = min(namesakes, key=lambda entry: entry[1].edition)
        is_series = original_title.edition or len(namesakes) > 1 + _MOST_FORKS
        for note, title in namesakes:
            if title.edition == original_title.edition or not _are_rivals(survey, original, note):
                continue
            # Each incident has a debugging note of its own, and `Protocol v1` may live on beside `v2`.
            versions = original_title.edition.startswith("v") and title.edition.startswith("v")
            if versions or note.type == "debugging" or (is_series and note.type not in REVISED_TYPES):
                continue
            message = (
                f"it looks like a later copy of `{original.path}`. "
                "Revise that note in place, or run `stilltrue supersede OLD NEW`"
            )
            yield Problem(note.path, note.line("title"), message)


def _are_rivals(survey: LintContext, first: Note, second: Note) -> bool:
    """Not if one is the runbook and the other the decision, or if one says that it follows the other."""
    if first.type and second.type and first.type != second.type:
        return False
    return not any(
        survey.resolver.resolve(relation.target, note.path) == other.path
        for note, other in ((first, second), (second, first))
        for relation in survey.relations[note.path]
        if relation.type in ("supersedes", "superseded_by", "amends")
    )
