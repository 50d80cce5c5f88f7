"""The syntax of Markdown, on plain text."""
