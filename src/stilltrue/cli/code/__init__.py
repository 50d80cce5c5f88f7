"""`stilltrue code`: questions about the code itself, with or without a vault."""
