"""What happened to a note and when, as `stilltrue history` tells it."""
