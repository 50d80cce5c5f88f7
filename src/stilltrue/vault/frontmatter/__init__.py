"""Read a note's frontmatter, and change values in it in place."""
