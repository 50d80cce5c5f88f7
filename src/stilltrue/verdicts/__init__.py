"""An anchor against its baseline."""
