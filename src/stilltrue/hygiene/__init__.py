"""The state of a vault's links, the note that reports it, and the review queue."""
