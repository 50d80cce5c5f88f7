"""Give a vault the review queue's base when it has none."""

import os

from stilltrue.changes.plan import Change
from stilltrue.obsidian.bases import find_queue_base, shipped_base
from stilltrue.vault.vault import QUEUE_BASE, Vault


def plan_queue_base(vault: Vault) -> Change | None:
    """None when the vault has the queue anywhere, or something else has its name."""
    if find_queue_base(vault) or os.path.lexists(vault.root / QUEUE_BASE):
        return None
    return Change(QUEUE_BASE, None, shipped_base(vault, QUEUE_BASE))
