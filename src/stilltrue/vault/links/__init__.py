"""The links between files, and what each opens."""
