"""The whole vault at a glance: where each note stands, why, and how that came about."""
