"""Go: packages, modules, methods, and the interfaces that a type satisfies."""
