"""What an edit did to the code that a note's anchors name."""

from collections.abc import Iterable
from contextlib import suppress

from stilltrue.claude.edit import ToolEdit
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.tracking.location import AmbiguousError
from stilltrue.errors import TextError
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.note import Note
from stilltrue.verdicts.claims import weighed
from stilltrue.verdicts.difference import ADDED, difference
from stilltrue.verdicts.findings import CODE_CHANGED, SYMBOL_MISSING, is_same_code
from stilltrue.verdicts.indexed import needs_index
from stilltrue.verdicts.pins import sighted

_CHANGED = "changed"
_EFFECTS = {ADDED: ADDED, CODE_CHANGED: _CHANGED, SYMBOL_MISSING: "removed or renamed"}


def effects_on(edit: ToolEdit, note: Note, anchors: Iterable[tuple[Anchor, str]]) -> list[str]:
    """In words. Each anchor comes with the edited file that it covers."""
    found = ((anchor, _effect_on(edit, note, anchor, path)) for anchor, path in anchors)
    said = (
        f"`{anchor.symbol}` was {effect}" if anchor.symbol else f"{anchor.path} changed"
        for anchor, effect in found
        if effect
    )
    return [*dict.fromkeys(said)]


def _effect_on(edit: ToolEdit, note: Note, anchor: Anchor, path: str) -> str | None:
    """None if the anchor's code is the same, as far as the anchor watches it, or cannot be read now."""
    if anchor.path != path:  # a folder, which the file stands for
        if anchor.watch == "exists":
            return None
        anchor = Anchor(anchor.repo, path, watch=anchor.watch)

    def since(before: Snapshot) -> str | None:
        finding = difference(anchor, edit.repo, before, edit.after, follows=False)
        return _EFFECTS.get(weighed(finding, note, edit.repo).verdict)

    if edit.is_certain or edit.before is not edit.committed:
        with suppress(TextError, AmbiguousError):  # such as a syntax error that this edit mended
            effect = since(edit.before)
            if edit.is_certain or not effect or needs_index(anchor):
                return effect
    with suppress(TextError, AmbiguousError):
        stamps = [stamp for stamp in (anchor.pin, anchor.seen, anchor.pending) if stamp]
        can_tell = stamps and anchor.watch != "claims" and not needs_index(anchor)
        if can_tell and (now := sighted(edit.after, anchor)):
            return None if any(is_same_code(anchor, stamp, now) for stamp in stamps) else _CHANGED
        return since(edit.committed)
    return None
