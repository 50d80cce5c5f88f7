"""The callout: what it says, and its place in a note."""
