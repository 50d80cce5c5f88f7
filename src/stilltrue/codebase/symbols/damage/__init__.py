"""Code that a grammar cannot read: what still belongs to which symbol."""
