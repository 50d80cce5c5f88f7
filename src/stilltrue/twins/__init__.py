"""Notes that are about one thing, where there should be one note. Nothing here writes."""
