"""Add the review queue's base to a vault that has none, and upgrade the bases that nobody has edited."""

import json
import os

from stilltrue.cache import digest
from stilltrue.changes.plan import Change
from stilltrue.errors import TextError
from stilltrue.obsidian.bases import (
    base_bytes,
    find_base,
    find_queue_base,
    read_base,
    shipped_base,
    template_filters,
)
from stilltrue.vault.vault import QUEUE_BASE, Vault

# Each base in the earlier forms that a vault may hold. A digest is of the parsed YAML, because Obsidian
# lays the file out anew when it saves it. When you change a base, add the digest of its last release.
_RELEASED = {
    "Anchored notes.base": {"30f5b80f174fd95d", "966bbb7aad1147d0"},
    "Decisions.base": {"1ba5fb4cd0b6ec1c", "67695ffcedcb59f4"},
    QUEUE_BASE: {"a065a71c649bb315", "2575fcac5d19d00c", "69b5af16a42998a1"},
    "Unanchored notes.base": {"af6c8af5a88cf6ea", "f3134304034a858f"},
}
# Parsing drops comments, and any other than these is an edit.
_RELEASED_COMMENTS = {
    b"# A sentence that the code contradicts comes before code that has only changed.",
    b"# So that `Stale` and `[stale]` count too.",
    b"# Days are counted from the calendar, and anchors are taken by index, because Bases engines",
    b"# outside the app have neither a duration's `.days` nor a list's `.map`.",
}


def plan_bases(vault: Vault) -> list[Change]:
    """Plan the upgrades, and a queue unless the vault has its own or something else has that name."""
    changes = []
    for name, released in _RELEASED.items():
        if path := find_base(vault, name):
            old, new = base_bytes(vault, path), shipped_base(vault, name)
            if old != new and not _has_own_comments(old) and _digest_of(vault, path) in released:
                changes.append(Change(path, old, new))
    if not find_queue_base(vault) and not os.path.lexists(vault.root / QUEUE_BASE):
        changes.append(Change(QUEUE_BASE, None, shipped_base(vault, QUEUE_BASE)))
    return changes


def _has_own_comments(data: bytes) -> bool:
    return any(b"#" in line and line.strip() not in _RELEASED_COMMENTS for line in data.splitlines())


def _digest_of(vault: Vault, path: str) -> str | None:
    """Digest a base without the filters that `init` added for this vault's template folders."""
    try:
        text = json.dumps(read_base(vault, path), sort_keys=True)
    except (TextError, TypeError, ValueError):
        return None
    for expression in template_filters(vault):
        text = text.replace(f", {json.dumps(expression)}", "")
    return digest(text, digits=16)
