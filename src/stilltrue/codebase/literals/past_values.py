"""The values that a version of a file gives to a word."""

from typing import Any

from stilltrue.codebase.history.word_index import WordIndex, extract_of
from stilltrue.codebase.literals.bindings import (
    Binding,
    Value,
    Values,
    bindings,
    declared_defaults,
    far_defaults,
)
from stilltrue.codebase.literals.roles import Role


def values_at(code: WordIndex, word: str, path: str, step: int) -> Values:
    return values_of(code, word, path, code.version(path, step))


def values_of(code: WordIndex, word: str, path: str, blob: str | None) -> Values:
    rows = code.learned(word, path, blob, _values)
    return {value: Binding(spelling, Role(role), is_loose) for value, spelling, role, is_loose in rows}


def values_on_its_lines(code: WordIndex, word: str, path: str, step: int) -> list[Value]:
    """Those that show without the rest of the file, whose comments need not be taken out for them."""
    return code.learned(word, path, code.blob_for(word, path, step), _on_its_lines)


def has_default_apart(code: WordIndex, word: str, path: str) -> bool:
    """Whether today's file gives the word a default on a line that may lack the word."""
    return code.learned(word, path, code.version(path, code.tip), _default_apart)


def _values(code: WordIndex, word: str, path: str, blob: str | None) -> list[tuple[Any, ...]]:
    found = bindings(word, code.text_of(path, blob))
    return [(value, each.spelling, int(each.role), each.is_loose) for value, each in found.items()]


def _on_its_lines(code: WordIndex, word: str, path: str, blob: str | None) -> list[Value]:
    return [*bindings(word, extract_of(code, word, path, blob))]


def _default_apart(code: WordIndex, word: str, path: str, blob: str | None) -> bool:
    text = code.text_of(path, blob)
    return any(declared_defaults(word, text)) or any(far_defaults(word, text))
