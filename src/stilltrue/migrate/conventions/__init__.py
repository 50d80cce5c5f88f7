"""`migrate conventions`: the properties that an old note shows but lacks, and its typed relations."""
