"""Plans that write notes by the conventions."""
