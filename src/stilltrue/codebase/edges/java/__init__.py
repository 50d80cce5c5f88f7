"""Java: packages, imports, inheritance and overloads."""
