"""Gather twins into groups, each around the note that should live."""

import shlex
from collections import defaultdict
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from stilltrue.prose.decisions import is_decision
from stilltrue.prose.text.records import is_record
from stilltrue.twins.pairs import Likeness, TitledNote, Twins, may_have_twins
from stilltrue.twins.subjects import ASIDE, DESIGN, OUTCOME, PLAN, STAGES
from stilltrue.vault.dates import read_date
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import without_quotes
from stilltrue.vault.vault import Vault


class Twin(NamedTuple):
    note: Note
    likeness: Likeness  # to the note that should live
    because: str  # why that one should live, and not this one


class TwinGroup(NamedTuple):
    keep: Note
    twins: list[Twin]

    def command(self, twin: Twin) -> str:
        """The command that retires the twin."""
        paths = [twin.note.path, self.keep.path]
        return shlex.join(["stilltrue", "supersede", *["--"] * any(p[0] == "-" for p in paths), *paths])


def twin_groups(vault: Vault) -> list[TwinGroup]:
    """A note is in one group at most, and is a twin of that group's first note, not just of another twin."""
    twins = Twins(vault, list(filter(may_have_twins, vault.managed_notes())))
    alike: dict[int, dict[int, Likeness]] = defaultdict(dict)
    for first, second, likeness in twins.pairs():
        alike[first][second] = alike[second][first] = likeness
    merits = {place: _merits(twins.entries[place], vault) for place in sorted(alike)}
    groups, taken = [], set[int]()
    for place in sorted(merits, key=lambda place: [*merits[place].values()], reverse=True):
        if place not in taken and (others := sorted(alike[place].keys() - taken)):
            taken.update([place, *others])
            found = [
                Twin(twins.entries[other].note, alike[place][other], _because(merits[place], merits[other]))
                for other in others
            ]
            groups.append(TwinGroup(twins.entries[place].note, found))
    return sorted(groups, key=lambda group: group.keep.path)


def _merits(entry: TitledNote, vault: Vault) -> dict[str, int]:
    """What speaks for keeping a note, the weightiest first. Every machine gets the same answer."""
    note, stages = entry.note, {STAGES[word] for word in entry.stage_words}
    marks, is_living = entry.edition.split(), not is_record(note, vault)
    return {
        "is not empty": bool(note.body.strip()),
        "is no draft or old copy": note.status != "draft" and not {"old", "copy"}.intersection(marks),
        "is a living note": is_living,
        "is a decision": is_decision(note),
        "has anchors": bool(note.get("code_refs")),
        "tells how things are": stages == {DESIGN} or (is_living and not stages),
        "tells what was done": OUTCOME in stages and stages.isdisjoint((PLAN, ASIDE)),
        "tells of the work itself": ASIDE not in stages,
        "is the later edition": bool(marks) and not marks[0][0].isdigit(),
        "is the newer": _last_day(entry).toordinal(),
        "is the longer": len(without_quotes(note.body).split()),
    }


def _because(kept: dict[str, int], other: dict[str, int]) -> str:
    return next((merit for merit in kept if kept[merit] != other[merit]), "comes first")


def _last_day(entry: TitledNote) -> date:
    days = [date.min]
    for text in (entry.note.word("updated"), entry.note.word("date"), entry.edition):
        with suppress(ValueError):
            days.append(read_date(text))
    return max(days)
