"""What git knows about the vault's notes. One log follows them through renames, and all else reads it."""
