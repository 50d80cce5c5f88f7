"""Running git, and reading its trees, its log and the state of a checkout."""
