"""The words by which a sentence or a note is read, as named entries with examples that the tests run."""
