"""In a vault that lies inside its repo, what we write to the notes is no change to the code."""

from stilltrue.codebase.repos.snapshot import CommitSnapshot, Snapshot
from stilltrue.codebase.tracking.location import CodeLocation, sight
from stilltrue.vault.anchors import Anchor, read_anchors
from stilltrue.vault.documents import is_note
from stilltrue.vault.note import parse_note
from stilltrue.vault.review_signs import CALLOUT, DISMISSED, unmarked_properties
from stilltrue.vault.vault import HYGIENE_NOTE, QUEUE_BASE
from stilltrue.verdicts.findings import is_same_code


def is_only_ours(anchor: Anchor, before: CodeLocation, now: CodeLocation) -> bool:
    """Whether a file or folder differs only in our marks and reports, or in the notes that describe it."""
    base, head = before.snapshot, now.snapshot
    if before.symbol or before.path != now.path or not isinstance(base, CommitSnapshot):
        return False
    inside = "" if now.path == "." else f"{now.path}/"
    paths = [now.path] if head.source(now.path) else head.differences(base)
    paths = [path for path in paths if f"{path}/".startswith(inside)]
    others = [path for path in paths if not _is_ours(anchor, path, base, head)]
    return len(others) < len(paths) and all(_is_same(anchor, path, base, head) for path in others)


def _is_ours(anchor: Anchor, path: str, *snapshots: Snapshot) -> bool:
    if path.rpartition("/")[2] in (HYGIENE_NOTE, QUEUE_BASE):
        return True
    sources = [snapshot.source(path) for snapshot in snapshots] if is_note(path) else []
    notes = [parse_note(path, source.data) for source in sources if source]
    if any(other.check == anchor.check for note in notes for other in read_anchors(note)):
        return True
    if len(notes) < 2 or any(note.problem for note in notes):
        return False
    old, new = ((unmarked_properties(note), CALLOUT.sub("", note.body).strip()) for note in notes)
    return old == new and any(
        note.get(key) for note in notes for key in ("code_refs", "stale_reason", DISMISSED)
    )


def _is_same(anchor: Anchor, path: str, *snapshots: Snapshot) -> bool:
    old, new = (sight(snapshot, path, None) for snapshot in snapshots)
    return bool(old and new and is_same_code(anchor, old, new))
