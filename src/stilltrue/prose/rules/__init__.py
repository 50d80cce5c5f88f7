"""The kinds of doubt, one function each."""
