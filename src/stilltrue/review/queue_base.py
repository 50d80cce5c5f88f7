"""Give a vault the review queue's base when it has none, or one that cannot show a doubted sentence."""

import json
import os
from contextlib import suppress

from stilltrue.cache import digest
from stilltrue.changes.plan import Change
from stilltrue.errors import TextError
from stilltrue.obsidian.bases import find_queue_base, read_base, shipped_base
from stilltrue.vault.vault import QUEUE_BASE, Vault

# Of what the first release's base means, as Obsidian lays the file out anew when it is opened.
_FIRST_RELEASE = "a065a71c649bb315"


def plan_queue_base(vault: Vault) -> Change | None:
    """None when the vault has a queue of its own anywhere, or something else has its name."""
    path = find_queue_base(vault)
    if path and _is_unedited(vault, path):
        return Change(path, vault.read(path), shipped_base(vault, QUEUE_BASE))
    if path or os.path.lexists(vault.root / QUEUE_BASE):
        return None
    return Change(QUEUE_BASE, None, shipped_base(vault, QUEUE_BASE))


def _is_unedited(vault: Vault, path: str) -> bool:
    data = b"" if vault.is_outside(path) else vault.read(path) or b""
    comments = [line for line in data.splitlines() if b"#" in line]
    if b"stale_quote" not in data and all(
        b"Days are counted" in c or b"outside the app" in c for c in comments
    ):
        with suppress(TextError, TypeError, ValueError):
            return digest(json.dumps(read_base(vault, path), sort_keys=True), digits=16) == _FIRST_RELEASE
    return False
