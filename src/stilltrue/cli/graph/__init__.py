"""Commands that search and walk the graph."""
