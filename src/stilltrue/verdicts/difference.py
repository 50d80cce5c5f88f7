"""Whether an anchor's code differs between any two snapshots, by the rule that gives `check` its verdicts."""

from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.vault.anchors import Anchor
from stilltrue.verdicts.compare import against
from stilltrue.verdicts.findings import OK, Finding
from stilltrue.verdicts.indexed import needs_index, usable_index
from stilltrue.verdicts.pins import sighted, sighted_by_index

ADDED = "added"


def difference(anchor: Anchor, repo: Repo, base: Snapshot, head: Snapshot, follows: bool = True) -> Finding:
    """A verdict of `check`, or "added" where only `head` has the code. Raises as `locate` does."""
    if indexed := needs_index(anchor):
        versions = filter(None, (base, head, repo.at("HEAD")))
        code = sighted_by_index(usable_index(anchor, repo), versions, anchor)
        before, now = (code and code.again(side) for side in (base, head))
    else:
        before = sighted(base, anchor)
        now = None if before else sighted(head, anchor)
    if before is None:
        return Finding(anchor, ADDED if now else OK, now=now, detail=ADDED if now else "")
    return against(anchor, before, head, follows and not indexed)
