"""Write a request's `changes`: the commits and hunks that bear most on a note."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.changes.line_diff import hunks
from stilltrue.masking import masked
from stilltrue.reader.code_changes import CodeChange, CodeChanges
from stilltrue.reader.terms import code_terms

_MOST_FILES, _LONGEST_HUNK, _LONGEST_LINE = 80, 60, 240


class _Hunk(NamedTuple):
    score: float
    age: int  # 0 for the newest step
    heading: str
    path: str
    number: int  # within its file
    text: str


def changes_text(steps: list[tuple[CodeChanges, CodeChange]], rarities: dict[str, float], room: int) -> str:
    """Return the best hunks that fit, under their commits. `rarities` has the note's terms."""
    files = (
        (sum(terms[term] * rarities[term] for term in terms.keys() & rarities.keys()), -age, path)
        for age, (changes, step) in enumerate(steps)
        for path, terms in changes.terms_by_file(step).items()
    )
    found = [
        hunk
        for score, age, path in sorted(files, reverse=True)[:_MOST_FILES]
        if score
        for hunk in _hunks(*steps[-age], -age, path, rarities)
    ]
    chosen: dict[str, list[_Hunk]] = defaultdict(list)
    for hunk in sorted(found, key=lambda each: (-each.score, each.age)):
        size = len(hunk.text) + len(hunk.path) + 8 + (0 if hunk.heading in chosen else len(hunk.heading))
        if size <= room:
            room -= size
            chosen[hunk.heading].append(hunk)
    lines = []
    for heading, own in sorted(chosen.items(), key=lambda commit: commit[1][0].age):
        lines.append(heading)
        lines += [
            f"--- {hunk.path}\n{hunk.text}" for hunk in sorted(own, key=lambda each: (each.path, each.number))
        ]
    return "\n".join(lines)


def _hunks(
    changes: CodeChanges, step: CodeChange, age: int, path: str, rarities: dict[str, float]
) -> Iterator[_Hunk]:
    commit, weights = step.commit, changes.terms_by_file(step)[path]
    heading = f"commit {commit.id[:12]} in {changes.repo.name}, {commit.day}: {commit.subject[:200]}"
    before, after = changes.versions(step, path)
    title = f"{path} (new file)" if before is None else f"{path} (deleted)" if after is None else path
    old, new = (masked(text).split("\n") if text else [] for text in (before, after))
    diff = "\n".join(line[:_LONGEST_LINE] for line in hunks(old, new))
    parts = [part.split("\n") for part in re.split(r"\n(?=@@ )", diff)]
    pieces = (lines[at : at + _LONGEST_HUNK] for lines in parts for at in range(0, len(lines), _LONGEST_HUNK))
    for number, lines in enumerate(pieces):
        shared = code_terms([path, *lines]) & weights.keys() & rarities.keys()
        score = sum(weights[term] * rarities[term] for term in shared) / (10 + len(lines)) ** 0.5
        yield _Hunk(score, age, heading, title, number, "\n".join(lines))
