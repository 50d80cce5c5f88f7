"""Keep links opening the same thing when files or headings change."""
