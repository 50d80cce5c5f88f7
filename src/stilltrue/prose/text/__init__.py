"""A note as it is written: its passages, its mentions of code, and whether it is a record."""
