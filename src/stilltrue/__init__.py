"""Keep an Obsidian vault true to the code it describes."""
