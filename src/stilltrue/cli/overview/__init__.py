"""The commands that show the whole vault."""
