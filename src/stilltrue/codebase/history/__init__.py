"""A branch as numbered steps, and the words that each version of its files held."""
