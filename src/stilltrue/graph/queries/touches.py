"""The anchors whose code a diff changes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from stilltrue.codebase.repos.diffs import Diff
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.tracking.sighting import AmbiguousError, Sighting
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.index.notes import Card, Index
from stilltrue.vault.anchors import Anchor, normal_path
from stilltrue.vault.vault import folders_of
from stilltrue.verdicts.compare import compare
from stilltrue.verdicts.evidence import what_changed
from stilltrue.verdicts.findings import (
    CODE_CHANGED,
    OK,
    UNCHECKED,
    WORST_FIRST,
    Finding,
    is_same_code,
    stamp_of,
)
from stilltrue.verdicts.indexed import needs_index, require_described, usable_index
from stilltrue.verdicts.pins import sighted, sighted_by_index

ADDED = "added"


class Touch(NamedTuple):
    anchor: Anchor
    verdict: str  # one of `check`, or "added" where the diff brings the code that the anchor names
    detail: str
    path: str  # where the code is after the diff, or was before it
    line: int = 1
    reviewed: bool = False  # the note has already been accepted for the code as the diff leaves it

    @property
    def needs_review(self) -> bool:
        return self.verdict in WORST_FIRST and not self.reviewed

    def as_json(self) -> dict[str, Any]:
        anchor = self.anchor
        place = {"repo": anchor.repo, "path": anchor.path, "symbol": anchor.symbol}
        return {**place, "verdict": self.verdict, "detail": self.detail, "reviewed": self.reviewed}


def touches(index: Index, repo: Repo, diff: Diff) -> Iterator[tuple[Card, Touch]]:
    """Of live notes. Comments and formatting touch nothing, nor does what an anchor does not watch."""
    files = set(map(normal_path, diff.head.differences(diff.base)))
    changed = {".", *files, *folders_of(files)} if files else set()
    for note, anchor in index.anchors_into(repo.name, retired=False):
        if anchor.path in changed and anchor.watch != "none" and (touch := _touch(anchor, repo, diff)):
            yield note, touch


def _touch(anchor: Anchor, repo: Repo, diff: Diff) -> Touch | None:
    try:
        if needs_index(anchor):
            return _indexed_touch(anchor, repo, diff)
        before = sighted(diff.base, anchor)
        if before is None:
            now = sighted(diff.head, anchor)
            return now and Touch(anchor, ADDED, "added", now.path, _line(now))
        at_base = anchor._replace(pin=stamp_of(anchor, before, diff.base.commit), pending=None, seen=None)
        finding = compare(at_base, repo, diff.head)
    except (AmbiguousError, TextError, GitError) as error:
        return Touch(anchor, UNCHECKED, str(error), anchor.path)
    if finding.verdict == OK:
        return None
    place = finding.now or before
    reviewed = finding.fails and _is_reviewed(anchor, finding, repo, diff)
    return Touch(anchor, finding.verdict, what_changed(finding), place.path, _line(place), reviewed)


def _indexed_touch(anchor: Anchor, repo: Repo, diff: Diff) -> Touch | None:
    index = usable_index(anchor, repo)
    code = sighted_by_index(index, diff, anchor)
    before, now = (code and code.again(side) for side in diff)
    if before and now and is_same_code(anchor, before, now):
        return None
    if now and not before:
        return Touch(anchor, ADDED, "added", now.path, _line(now))
    if diff.head.entry(anchor.path):
        require_described(index, diff.head, anchor.path)
    finding = Finding(anchor, CODE_CHANGED, before, now) if now else compare(anchor, repo, diff.head)
    reviewed = finding.fails and _is_reviewed(anchor, finding, repo, diff)
    line = _line(now) if now else 1
    return Touch(anchor, finding.verdict, what_changed(finding), anchor.path, line, reviewed)


def _is_reviewed(anchor: Anchor, finding: Finding, repo: Repo, diff: Diff) -> bool:
    if anchor.pending and finding.is_described_by(anchor.pending):
        return True
    with suppress(AmbiguousError, TextError, GitError):
        return bool(
            anchor.pin and anchor.pin.check == anchor.check and compare(anchor, repo, diff.head).holds
        )
    return False


def _line(code: Sighting) -> int:
    return code.symbol.spans[0][0] if code.symbol else 1
