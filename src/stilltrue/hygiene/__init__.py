"""The state of a vault's links, and the note that reports it."""
