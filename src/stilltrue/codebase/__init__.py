"""Code repositories and the symbols in them."""
