"""C and C++: what the includes make visible, and the definition that a prototype is linked to."""
