"""Code repositories, their snapshots and their history."""
