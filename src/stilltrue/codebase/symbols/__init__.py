"""What a source file defines, and the fingerprint of each definition."""
