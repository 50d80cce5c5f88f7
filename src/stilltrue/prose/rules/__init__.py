"""The rules, one module for each way in which code makes a sentence false, and their table."""
