"""The Obsidian app: its command line, its settings and its .base files."""
