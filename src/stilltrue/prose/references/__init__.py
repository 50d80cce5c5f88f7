"""References to lines of code: when each was written, and what it meant then."""
