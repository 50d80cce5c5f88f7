"""Which grammar reads which file. Importing this loads no grammar."""

from typing import NamedTuple


class Grammar(NamedTuple):
    family: str  # a symbol may move between files of one family
    rules: str  # the module of this package that holds its LANGUAGE
    wheel: str
    entry: str = "language"


_GRAMMARS = {
    "rs": Grammar("rust", "rust", "tree_sitter_rust"),
    "py pyi pyw": Grammar("python", "python", "tree_sitter_python"),
    "ts mts cts": Grammar("javascript", "javascript", "tree_sitter_typescript", "language_typescript"),
    "tsx": Grammar("javascript", "javascript", "tree_sitter_typescript", "language_tsx"),
    "js jsx mjs cjs": Grammar("javascript", "javascript", "tree_sitter_javascript"),
}
_BY_SUFFIX = {suffix: grammar for suffixes, grammar in _GRAMMARS.items() for suffix in suffixes.split()}


def grammar_of(path: str) -> Grammar | None:
    _, dot, suffix = path.rpartition(".")
    return _BY_SUFFIX.get(suffix.lower()) if dot else None


def language_of(path: str) -> str | None:
    """The family of languages within which this file's symbols may move, or None if it has no grammar."""
    grammar = grammar_of(path)
    return grammar.family if grammar else None
