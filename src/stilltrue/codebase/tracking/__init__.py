"""Find code in one snapshot, and follow it to another."""
