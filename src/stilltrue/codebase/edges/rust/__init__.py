"""Rust: crates and `use` trees, traits and generics, and the arguments of macros."""
