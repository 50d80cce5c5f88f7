"""Rules on notes that replace each other."""

from collections.abc import Iterator

from stilltrue.errors import Problem
from stilltrue.lint.context import LintContext
from stilltrue.vault.note import RETIRED_STATUSES

_REMEDY = "Run `stilltrue supersede OLD NEW` on the two"
_LONGEST_SHOWN_CIRCLE = 6


def one_sided_supersession(survey: LintContext) -> Iterator[Problem]:
    told_by_old, told_by_new = survey.succession.told_by_old, survey.succession.told_by_new
    status = {note.path: note.status for note in survey.notes}
    for old, new in {*told_by_old, *told_by_new}:
        if old == new or old not in status or new not in status or status[old] == "deprecated":
            continue
        if (old, new) not in told_by_old:
            if status[new] != "draft":  # a draft only proposes to supersede
                message = f"it supersedes `{old}`, which has no `superseded_by` that names it. {_REMEDY}"
                yield Problem(new, told_by_new[old, new], message)
        elif (old, new) not in told_by_new:
            message = f"it is superseded by `{new}`, which has no `supersedes` that names it. {_REMEDY}"
            yield Problem(old, told_by_old[old, new], message)
        elif status[old] not in RETIRED_STATUSES:
            message = f"it is superseded by `{new}`, but its status is {status[old][:60]}. {_REMEDY}"
            yield Problem(old, told_by_old[old, new], message)


def circular_supersession(survey: LintContext) -> Iterator[Problem]:
    succession = survey.succession
    for circle in succession.circles():
        pair = circle[0], circle[1 % len(circle)]
        names = [f"`{path}`" for path in circle[:_LONGEST_SHOWN_CIRCLE]]
        shown = " -> ".join([*names, "..." if len(circle) > len(names) else names[0]])
        message = f"supersession runs in a circle, so no note is current: {shown}. Remove the wrong link"
        if pair in succession.told_by_old:
            yield Problem(pair[0], succession.told_by_old[pair], message)
        else:
            yield Problem(pair[1], succession.told_by_new[pair], message)


def superseded_without_successor(survey: LintContext) -> Iterator[Problem]:
    for note in survey.notes:
        if note.status in ("deprecated", "archived") or survey.succession.successors(note.path):
            continue
        remedy = "Name its successor with `stilltrue supersede`, or set `status: deprecated`"
        if lost := [found for found in survey.relations[note.path] if found.type == "superseded_by"]:
            yield Problem(note.path, lost[0].line, f"there is no note `{lost[0].target}`. {remedy}")
        elif note.status == "superseded":
            yield Problem(note.path, note.line("status"), f"nothing supersedes this note. {remedy}")


def deprecated_with_successor(survey: LintContext) -> Iterator[Problem]:
    for note in survey.notes:
        if note.status != "deprecated":
            continue
        named = [found.target for found in survey.relations[note.path] if found.type == "superseded_by"]
        if successors := survey.succession.successors(note.path) or named:
            message = f"deprecated means that nothing replaces it, but `{successors[0]}` does. {_REMEDY}"
            yield Problem(note.path, note.line("status"), message)
