"""The keys of a config file as symbols. A fingerprint is of the value, so no way of writing it counts."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.codebase.symbols.formats import names
from stilltrue.codebase.symbols.symbol import Definitions, Outline, Symbol, joined_digests
from stilltrue.errors import TextError

MAX_KEYS = 100_000
MAX_DEPTH = 100
TRUE, FALSE, NULL = "bool true", "bool false", "null"

Span = tuple[int, int]


class Value:
    """A scalar, a table or a list. The items of a list are members named `[0]`, `[1]`…"""

    def __init__(self, content: str) -> None:
        self.content = content  # a scalar's type and its text; else "table" or "list"
        self.members: dict[str, Member] = {}

    def add(self, key: str | None, value: "Value", span: Span) -> None:
        self.members[f"[{len(self.members)}]" if key is None else key] = Member(value, [span])

    @cached_property
    def digests(self) -> tuple[str, str]:
        """Of the names of the keys in it, and of all of it."""
        members = sorted((key, member.value.digests) for key, member in self.members.items())
        shape = (key + inner[0] for key, inner in members if self.content == "table")
        return digest(*shape), digest(self.content, *(key + inner[1] for key, inner in members))


class Member(NamedTuple):
    value: Value
    spans: list[Span]


def of_documents(documents: Iterable[Value]) -> Definitions:
    """A key that several documents of one file have is one symbol."""
    groups: dict[tuple[str, ...], list[Member]] = {}
    keys = (key for document in documents for key in _keys(document, ()))
    for count, (parts, member) in enumerate(keys):
        if count == MAX_KEYS:
            raise TextError(f"it has more than {MAX_KEYS:,} keys")
        if member.value.members or not parts[-1].startswith("["):
            groups.setdefault(parts, []).append(member)
    symbols, fingerprints = [], {}
    for parts, members in groups.items():
        spans = sorted({span for member in members for span in member.spans})
        symbols.append(Symbol(names.written(parts), parts, "key", tuple(spans)))
        shapes, wholes = zip(*(member.value.digests for member in members), strict=True)
        # One flag that goes while another comes is no rename.
        is_flag = not members[0].value.members and members[0].value.content in (TRUE, FALSE, NULL)
        fingerprints[symbols[-1].identity] = joined_digests(shapes, [parts[-1] * is_flag, *wholes])
    return Definitions(Outline(tuple(symbols)), fingerprints)


def _keys(value: Value, owners: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Member]]:
    refuse_depth(len(owners))
    for key, member in value.members.items():
        yield (*owners, key), member
        yield from _keys(member.value, (*owners, key))


def refuse_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise TextError(f"its values are nested more than {MAX_DEPTH} deep")
