"""A note's life, read from the vault's git history."""
