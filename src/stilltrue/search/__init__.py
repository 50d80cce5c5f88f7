"""Find notes by their text."""
