"""Both backends side by side: the check of the built-in one against the real app."""

from stilltrue.hygiene.backends import Difference, app_answers, builtin_answers, differences, link_differences
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.obsidian.bases import find_queue_base
from stilltrue.obsidian.client import Client
from stilltrue.review.queue import app_queue, stale_paths
from stilltrue.vault.vault import Vault


def compare_backends(vault: Vault, client: Client) -> list[Difference]:
    """What only one backend lists. Raises ObsidianError when the app cannot answer."""
    survey = VaultLinks(vault)
    ours = builtin_answers(survey)
    found = link_differences(ours, app_answers(survey, client, ours))
    if find_queue_base(vault):
        stale = stale_paths(vault)
        found += differences("queue", stale, app_queue(vault, client, stale))
    return found
