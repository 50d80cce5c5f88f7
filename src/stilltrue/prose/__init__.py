"""What a note's text says about code."""
