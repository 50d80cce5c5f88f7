"""Whether an anchor's code differs between any two snapshots, by the rule that gives `check` its verdicts."""

from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.scip.sighting import locate_indexed
from stilltrue.vault.anchors import Anchor
from stilltrue.verdicts.compare import against
from stilltrue.verdicts.findings import OK, Finding
from stilltrue.verdicts.indexed import needs_index, usable_index
from stilltrue.verdicts.pins import sighted

ADDED = "added"


def difference(anchor: Anchor, repo: Repo, base: Snapshot, head: Snapshot, follows: bool = True) -> Finding:
    """A verdict of `check`, or "added" where only `head` has the code. Raises as `locate` does."""
    if indexed := needs_index(anchor):
        index, versions = usable_index(anchor, repo), filter(None, (base, head, repo.at("HEAD")))
        fitting = next((version for version in versions if index.fits(version, anchor.path)), None)
        name = anchor.symbol or ""
        code = locate_indexed(index, fitting, anchor.path, name, anchor.scip) if fitting else None
        before, now = (code and code.again(side) for side in (base, head))
    else:
        before = sighted(base, anchor)
        now = None if before else sighted(head, anchor)
    if before is None:
        return Finding(anchor, ADDED if now else OK, now=now, detail=ADDED if now else "")
    return against(anchor, before, head, follows and not indexed)
