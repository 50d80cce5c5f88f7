"""Rules on several notes where there should be one."""

from collections.abc import Iterator

from stilltrue.errors import Problem
from stilltrue.lint.context import LintContext
from stilltrue.twins.groups import Twin, TwinGroup
from stilltrue.twins.pairs import COPY, FORK, TITLE, WORK

_WORDING = {
    COPY: "about {percent}% of its text is the same as that of `{keep}`",
    FORK: "it looks like another edition of `{keep}`",
    WORK: "it is about the same piece of work as `{keep}`",
    TITLE: "it has much the same title and subject as `{keep}`",
}


def twin_notes(survey: LintContext) -> Iterator[Problem]:
    return _problems(survey, (COPY, WORK, TITLE))


def dated_fork(survey: LintContext) -> Iterator[Problem]:
    return _problems(survey, (FORK,))


def _problems(survey: LintContext, kinds: tuple[str, ...]) -> Iterator[Problem]:
    for group in survey.twin_groups:
        for twin in group.twins:
            if twin.likeness.kind in kinds:
                yield Problem(twin.note.path, twin.note.line("title"), _advice(group, twin))


def _advice(group: TwinGroup, twin: Twin) -> str:
    kind, same_text = twin.likeness
    found = _WORDING[kind].format(keep=group.keep.path, percent=5 * round(20 * same_text))
    return (
        f"{found}. Keep that note, which {twin.because}. "
        f"Move over what it lacks, and run `{group.command(twin)}`"
    )
