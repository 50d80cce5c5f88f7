"""What a term can stand for. None is a thing of which nothing is known."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple, TypeAlias

from stilltrue.codebase.edges.facts import NO_SYMBOL, UNKNOWN, Facts, Signature

NO_NODE = -1
_MOST_TYPE_PARTS = 60  # `a = (b, b)` doubles a type's size at every line


class Mark(Enum):
    ABSENT = 1  # there is no such name here, so look further
    UNSEEN = 2


ABSENT, UNSEEN = Mark.ABSENT, Mark.UNSEEN


class File:
    def __init__(self, path: str, facts: Facts, node: int) -> None:
        """`facts` are those of its interface. `node` is the file's own, and those of its symbols follow."""
        self.path, self.facts, self.node = path, facts, node
        self.terms, self.scopes = facts.terms, facts.scopes
        self.meanings: dict[int, Meaning] = {UNKNOWN: None}
        self.traces: dict[int, int] = {}  # for each term of its interface, the number of its trace

    def forget(self) -> None:
        """Let go of all but its interface."""
        self.terms, self.meanings = (
            self.facts.terms,
            {at: self.meanings[at] for at in (UNKNOWN, *self.traces)},
        )

    def node_of(self, symbol: int) -> int:
        return NO_NODE if NO_NODE in (self.node, symbol) else self.node + 1 + symbol

    def node_around(self, symbol: int) -> int:
        return self.node if symbol == NO_SYMBOL else self.node_of(symbol)


@dataclass(eq=False, slots=True)
class Variable:
    """A type parameter, an associated type, or `Self`."""

    file: File
    name: str
    bounds: tuple[int, ...]
    default: int


class Extension(NamedTuple):
    """Members that are written apart from their type."""

    file: File
    target: Value
    names: dict[str, int]
    trait: int
    trace: int  # the number of the target's trace


@dataclass(eq=False, slots=True)
class Shape:
    """A class, struct, trait or the like. With no file it is something from outside the repository."""

    name: str
    file: File | None = None
    node: int = NO_NODE
    names: dict[str, int] = field(default_factory=dict)
    variables: tuple[Variable, ...] = ()
    this: Variable | None = None
    bases: tuple[int, ...] = ()
    is_interface: bool = False
    extensions: list[Extension] = field(default_factory=list)

    @property
    def is_foreign(self) -> bool:
        return self.node == NO_NODE and (self.file is None or self.file.node == NO_NODE)


class Object(NamedTuple):
    shape: Shape
    arguments: tuple[Value, ...] = ()
    is_static: bool = False  # the type itself, and no value of it
    size: int = 1


def object_of(shape: Shape, arguments: Iterable[Value], is_static: bool = False) -> Object:
    arguments = tuple(arguments)
    size = 1 + sum(map(_size, arguments))
    return (
        Object(shape, arguments, is_static, size) if size < _MOST_TYPE_PARTS else Object(shape, (), is_static)
    )


def _size(value: Meaning) -> int:
    if isinstance(value, Either | All):
        return sum(map(_size, value.parts))
    if isinstance(value, Function):
        return 1 + sum(_size(bound) for _, bound in value.bindings)
    return value.size if isinstance(value, Object) else 1


class Function(NamedTuple):
    file: File
    signature: Signature
    bindings: tuple[tuple[Variable, Value], ...] = ()
    is_unbound: bool = False  # its first argument is the receiver


@dataclass(eq=False, slots=True)
class Namespace:
    """A module or package: scopes of one or more files."""

    places: list[tuple[File, int]]
    path: str = ""
    viewer: File | None = None  # for languages in which files see different parts of it


class Alias(NamedTuple):
    file: File
    variables: tuple[int, ...]
    target: int


class Named(NamedTuple):
    """A value as reached through a definition, which is where an edge ends."""

    node: int
    value: Value


@dataclass(frozen=True, slots=True)
class Either:
    parts: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class All:
    parts: tuple[Value, ...]


Value: TypeAlias = Object | Function | Variable | Namespace | Alias | Named | Either | All | None
Meaning: TypeAlias = Value | Mark
Bindings: TypeAlias = dict[Variable, Value]


def plain(meaning: Meaning) -> Value:
    if isinstance(meaning, Named):
        return meaning.value
    return None if isinstance(meaning, Mark) else meaning


def combined(kind: type[Either] | type[All], meanings: Iterable[Meaning]) -> Meaning:
    """Of those that are known. ABSENT if all are."""
    parts: dict[Value, None] = {}
    nothing: Meaning = ABSENT
    for meaning in meanings:
        if meaning is None:
            nothing = None
        elif isinstance(meaning, kind):
            parts.update(dict.fromkeys(meaning.parts))
        elif not isinstance(meaning, Mark):
            parts[meaning] = None
    if len(parts) > 1:
        return kind(tuple(parts)) if len(parts) < _MOST_TYPE_PARTS else None
    return next(iter(parts), nothing)


def functions_in(meaning: Meaning) -> Iterator[tuple[Named, Function]]:
    for part in meaning.parts if isinstance(meaning, All | Either) else [meaning]:
        if isinstance(part, Named) and isinstance(part.value, Function):
            yield part, part.value


def known(meaning: Meaning) -> Value:
    return None if isinstance(meaning, Mark) else meaning
