"""Notes, their frontmatter and their links."""
