"""Which symbol an anchor means: the one that it was pinned to, whatever its spelling has come to fit."""

from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.tracking.location import CodeLocation, identity_of, locate, recognise
from stilltrue.vault.anchors import Anchor


def pinned_identity(anchor: Anchor) -> str | None:
    """None for a file or a folder, and for an anchor that is new or was edited by hand."""
    stamp = anchor.pin or anchor.pending
    is_of_symbol = stamp and stamp.check == anchor.check and stamp.identity != identity_of(None)
    return stamp.identity if stamp and is_of_symbol else None


def sighted(snapshot: Snapshot, anchor: Anchor) -> CodeLocation | None:
    """Raises as `locate` does."""
    identity = pinned_identity(anchor)
    pinned = identity and recognise(snapshot, anchor.path, anchor.symbol, identity)
    return pinned or locate(snapshot, anchor.path, anchor.symbol)
