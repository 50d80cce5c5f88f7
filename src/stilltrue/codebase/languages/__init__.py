"""Which grammar reads which file. Importing this loads no grammar."""

from functools import lru_cache
from typing import NamedTuple


class Grammar(NamedTuple):
    family: str  # a symbol may move between files of one family
    rules: str  # the module of this package that holds its LANGUAGE
    wheel: str
    entry: str = "language"


GRAMMARS = {
    "rs": Grammar("rust", "rust", "tree_sitter_rust"),
    "py pyi pyw": Grammar("python", "python", "tree_sitter_python"),
    "ts mts cts": Grammar("javascript", "javascript", "tree_sitter_typescript", "language_typescript"),
    "tsx": Grammar("javascript", "javascript", "tree_sitter_typescript", "language_tsx"),
    "js jsx mjs cjs": Grammar("javascript", "javascript", "tree_sitter_javascript"),
    "go": Grammar("go", "go", "tree_sitter_go"),
    "java": Grammar("java", "java", "tree_sitter_java"),
    "rb rake gemspec": Grammar("ruby", "ruby", "tree_sitter_ruby"),
    "c": Grammar("c", "c", "tree_sitter_c"),
    "h cc cpp cxx c++ hh hpp hxx h++ ipp tpp": Grammar("c", "c", "tree_sitter_cpp"),
}
_BY_SUFFIX = {suffix: grammar for suffixes, grammar in GRAMMARS.items() for suffix in suffixes.split()}


def grammar_of(path: str) -> Grammar | None:
    _, dot, suffix = path.rpartition(".")
    return _BY_SUFFIX.get(suffix.lower()) if dot else None


@lru_cache(maxsize=2**14)
def language_of(path: str) -> str | None:
    """The family of languages within which this file's symbols may move, or None if it has no grammar."""
    grammar = grammar_of(path)
    return grammar.family if grammar else None
