"""The Obsidian app: its command line, its settings and its .base files."""

from stilltrue.obsidian.connection import Backend, connect
from stilltrue.obsidian.replies import ObsidianError

__all__ = ["Backend", "ObsidianError", "connect"]
