"""Notes that break the conventions. Nothing here writes."""
