"""The anchors whose code a diff changes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from stilltrue.codebase.repos.diffs import Diff
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.tracking.location import AmbiguousError
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.index.notes import Card, Index
from stilltrue.paths import folders_of
from stilltrue.vault.anchors import Anchor, normal_path
from stilltrue.vault.note import Note
from stilltrue.verdicts.claims import weighed
from stilltrue.verdicts.compare import compare
from stilltrue.verdicts.difference import difference
from stilltrue.verdicts.evidence import what_changed
from stilltrue.verdicts.findings import OK, UNCHECKED, WORST_FIRST, Finding
from stilltrue.verdicts.indexed import needs_index, require_described, usable_index


class TouchedAnchor(NamedTuple):
    anchor: Anchor
    verdict: str  # one of `check`, or "added" where the diff brings the code that the anchor names
    detail: str
    path: str  # where the code is after the diff, or was before it
    line: int = 1
    reviewed: bool = False  # the note has already been accepted for the code as the diff leaves it

    @property
    def needs_review(self) -> bool:
        return self.verdict in WORST_FIRST and not self.reviewed

    @property
    def why(self) -> str:
        return self.detail + ("; already reviewed" if self.reviewed else "")

    def as_json(self) -> dict[str, Any]:
        anchor = self.anchor
        place = {"repo": anchor.repo, "path": anchor.path, "symbol": anchor.symbol}
        return {**place, "verdict": self.verdict, "detail": self.detail, "reviewed": self.reviewed}


def touches(index: Index, repo: Repo, diff: Diff) -> Iterator[tuple[Card, TouchedAnchor]]:
    """Of live notes. Comments and formatting touch nothing, nor does what an anchor does not watch."""
    files = set(map(normal_path, diff.head.differences(diff.base)))
    changed = {".", *files, *folders_of(files)} if files else set()
    for card, written in index.anchors_into(repo.name, retired=False):
        if written.path in changed and written.watch != "none":
            anchor = written.watching(index.vault.config.watch)
            if touch := _touch(anchor, partial(index.note, card.path), repo, diff):
                yield card, touch


def _touch(anchor: Anchor, note: Callable[[], Note], repo: Repo, diff: Diff) -> TouchedAnchor | None:
    try:
        finding = difference(anchor, repo, diff.base, diff.head)
        if needs_index(anchor) and (finding.fails or not finding.now):
            # No other file is searched, and no change believed, without an index of the code as it ends up.
            if diff.head.entry(anchor.path):
                require_described(usable_index(anchor, repo), diff.head, anchor.path)
            finding = finding if finding.now else compare(anchor, repo, diff.head)
        finding = weighed(finding, note(), repo) if anchor.watch == "claims" else finding
    except (AmbiguousError, TextError, GitError) as error:
        return TouchedAnchor(anchor, UNCHECKED, str(error), anchor.path)
    if finding.verdict == OK:
        return None
    place = finding.now or finding.before
    line = place.symbol.spans[0][0] if place and place.symbol else 1
    reviewed = finding.fails and _is_reviewed(anchor, finding, repo, diff)
    return TouchedAnchor(
        anchor, finding.verdict, what_changed(finding), (place or anchor).path, line, reviewed
    )


def _is_reviewed(anchor: Anchor, finding: Finding, repo: Repo, diff: Diff) -> bool:
    if anchor.pending and finding.is_described_by(anchor.pending):
        return True
    with suppress(AmbiguousError, TextError, GitError):
        return bool(
            anchor.pin and anchor.pin.check == anchor.check and compare(anchor, repo, diff.head).holds
        )
    return False
