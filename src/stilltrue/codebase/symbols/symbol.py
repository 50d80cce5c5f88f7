"""What a source file defines, as plain data that can be cached."""

import re
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from stilltrue.cache import digest

# A fingerprint is hex: a digest of the signature, then a digest of the whole definition.
SIGNATURE_DIGITS = 6
FINGERPRINT_DIGITS = 16

# Coarse, so that a struct which becomes an enum is still the same symbol. The first wins a shared name.
KINDS = ("function", "type", "value", "variant", "field", "module", "macro")


class Symbol(NamedTuple):
    """One definition, or one group of overloads or `cfg` twins. `name` and `kind` identify it in its file.

    Where two kinds share a name, the loser's `name` starts with its kind: `field Queue::len`. That comes
    and goes with the namesake, so follow a symbol from one version of a file to the next by `identity`.
    """

    name: str  # file-scoped, as the language writes it: `Queue::drain`, `<Queue as Display>::fmt`, `Q.drain`
    parts: tuple[str, ...]  # the owners, then its own name: ("Queue", "fmt")
    kind: str  # "function" covers methods too, so that a change of owner keeps the kind
    spans: tuple[tuple[int, int], ...]  # first and last line of each definition, from 1, attributes included
    trait: str | None = None
    instances: tuple[tuple[str, tuple[tuple[int, int], ...]], ...] = ()  # the names and spans of `narrower`

    @property
    def word(self) -> str:
        """Its own name, cut down to what stands in the file as one word."""
        return [*re.findall(r"[\w$]+", self.parts[-1].removeprefix("r#")), ""][0]

    def narrower(self) -> list["Symbol"]:
        """Its parts by their impls' full headers: `<Vec<u8> as Enc>::put`. No outline lists these."""
        return [self._replace(name=name, spans=spans, instances=()) for name, spans in self.instances]

    @property
    def identity(self) -> tuple[str, str]:
        return self.name.removeprefix(f"{self.kind} "), self.kind


class Outline(NamedTuple):
    symbols: tuple[Symbol, ...]
    unreadable: frozenset[str] = frozenset()  # names that may be defined inside a syntax error
    fault: str = ""  # why none of the file can be read
    # Of SQL: each foreign key as a column's name, a table, and its column or ""; and the new tables' names.
    references: tuple[tuple[str, tuple[str, ...], str], ...] = ()
    created: tuple[str, ...] = ()
    is_damaged: bool = False  # its grammar met a syntax error


class Definitions(NamedTuple):
    """What the reader of a config or schema file found."""

    outline: Outline
    fingerprints: dict[tuple[str, str], str]

    def fingerprint(self, symbol: Symbol) -> str:
        return self.fingerprints[symbol.identity]


def named_apart(symbols: Sequence[Symbol], functions: Container[tuple[str, ...]]) -> tuple[Symbol, ...]:
    """So that each name reaches one symbol and no other. `functions` are the parts of those among them."""
    winners = {each.name: each.kind for each in sorted(symbols, key=lambda each: -KINDS.index(each.kind))}
    return tuple(
        each._replace(name=f"{each.kind} {each.name}")
        if winners[each.name] != each.kind or (each.kind == "field" and each.parts in functions)
        else each
        for each in symbols
    )


def joined_digests(signature: Iterable[str], whole: Iterable[str]) -> str:
    rest = FINGERPRINT_DIGITS - SIGNATURE_DIGITS
    return digest(*signature, digits=SIGNATURE_DIGITS) + digest(*whole, digits=rest)


def symbol_at(symbols: Iterable[Symbol], line: int) -> Symbol | None:
    """The innermost symbol around a line. Of several on the same lines, the owner or else the first."""
    around = [
        (last - first, len(symbol.parts), order, symbol)
        for order, symbol in enumerate(symbols)
        for first, last in symbol.spans
        if first <= line <= last
    ]
    return min(around)[-1] if around else None
