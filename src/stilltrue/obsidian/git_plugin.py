"""What a vault's files say about obsidian-git, the plugin that commits and syncs on a timer."""

from stilltrue.vault.vault import Vault

# A daily change to `verified:` conflicts with another machine's edit to the line beside it.
SYNCED_REVERIFY_DAYS = 30


def has_obsidian_git(vault: Vault) -> bool:
    """Many vaults keep the plugin's folder out of git, so on a server only the list of plugins names it."""
    enabled = vault.read(".obsidian/community-plugins.json") or b""
    return b'"obsidian-git"' in enabled or (vault.root / ".obsidian/plugins/obsidian-git").is_dir()
