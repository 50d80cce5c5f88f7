"""What a source file defines, as plain data that can be cached."""

from typing import NamedTuple

# A fingerprint is hex: a digest of the signature, then a digest of the whole definition.
SIGNATURE_DIGITS = 6
FINGERPRINT_DIGITS = 16


class Symbol(NamedTuple):
    """One definition, or one group of overloads or `cfg` twins. `name` and `kind` identify it in its file."""

    name: str  # file-scoped, as the language writes it: `Queue::drain`, `<Queue as Display>::fmt`, `Q.drain`
    parts: tuple[str, ...]  # the owners, then its own name: ("Queue", "fmt")
    kind: str  # "function" covers methods too, so that a change of owner keeps the kind
    spans: tuple[tuple[int, int], ...]  # first and last line of each definition, from 1, attributes included
    trait: str | None = None


class Outline(NamedTuple):
    symbols: tuple[Symbol, ...]
    unreadable: frozenset[str] = frozenset()  # names that may be defined inside a syntax error
