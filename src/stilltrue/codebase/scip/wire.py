"""Read the protobuf of a SCIP index. Only the fields that we use are declared; the rest is skipped."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from stilltrue.errors import TextError

_DEFINITION, _IMPORT = 1, 2
_POSITIONS = {
    "start_line": (1, "int32"),
    "start": (2, "int32"),
    "end_line": (3, "int32"),
    "end": (4, "int32"),
}
# message: {field: (number, type)}, with `*` for a repeated one. Documents stay bytes until their turn.
_SCHEMA = {
    "Index": {"metadata": (1, "bytes"), "documents": (2, "*bytes")},
    "Document": {"path": (1, "string"), "occurrences": (2, "*Occurrence"), "symbols": (3, "*Information")},
    "Occurrence": {
        "range": (1, "*int32"),
        "symbol": (2, "string"),
        "roles": (3, "int32"),
        "enclosing_range": (7, "*int32"),
        "line": (8, "Line"),
        "lines": (9, "Lines"),
        "enclosing_line": (10, "Line"),
        "enclosing_lines": (11, "Lines"),
    },
    "Line": {"line": (1, "int32"), "start": (2, "int32"), "end": (3, "int32")},
    "Lines": _POSITIONS,
    "Information": {"symbol": (1, "string"), "relationships": (4, "*Relationship")},
    "Relationship": {"symbol": (1, "string"), "is_implementation": (3, "bool")},
}


class Occurrence(NamedTuple):
    symbol: str
    line: int  # from 1
    start: int  # from 0, in the indexer's own unit
    end: int
    is_definition: bool
    extent: tuple[int, int] | None  # the first and last line of all that it defines, where the indexer says


class Document(NamedTuple):
    path: str  # from the folder that was indexed
    occurrences: list[Occurrence]  # of symbols that other files could name, imports aside
    implementations: list[tuple[str, str]]  # a symbol, and one that it implements


@cache
def message_class(name: str) -> Any:
    from google.protobuf import message_factory

    return message_factory.GetMessageClass(_pool().FindMessageTypeByName(name))


@cache
def _pool() -> Any:
    from google.protobuf import descriptor_pb2, descriptor_pool

    file = descriptor_pb2.FileDescriptorProto(name="scip.proto", syntax="proto3")
    kinds = descriptor_pb2.FieldDescriptorProto
    for name, fields in _SCHEMA.items():
        message = file.message_type.add(name=name)
        for field_name, (number, written) in fields.items():
            kind = written.removeprefix("*")
            label = kinds.LABEL_OPTIONAL if kind == written else kinds.LABEL_REPEATED
            field = message.field.add(name=field_name, number=number, label=label)
            if kind in _SCHEMA:
                field.type, field.type_name = kinds.TYPE_MESSAGE, f".{kind}"
            else:
                field.type = getattr(kinds, f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool


def read_documents(data: bytes) -> Iterator[Document]:
    from google.protobuf.message import DecodeError

    try:
        index = message_class("Index").FromString(data)
        if not index.documents:
            raise TextError("it holds no source file")
        for document in map(message_class("Document").FromString, index.documents):
            occurrences = [found for each in document.occurrences if (found := _occurrence(each))]
            implementations = [
                (information.symbol, other.symbol)
                for information in document.symbols
                for other in information.relationships
                if other.is_implementation
            ]
            yield Document(document.path, occurrences, implementations)
    except DecodeError as error:
        raise TextError("it is cut short, or is no SCIP index") from error


def _occurrence(message: Any) -> Occurrence | None:
    symbol, roles = message.symbol, message.roles
    if not symbol or symbol.startswith("local ") or roles & _IMPORT:
        return None
    place = _range(message, "")
    if place is None:
        return None
    whole = _range(message, "enclosing_") if roles & _DEFINITION else None
    # A range ends before its last position, so one that ends at a line's start leaves that line out.
    extent = whole and (whole[0] + 1, max(whole[0] + 1, whole[2] + bool(whole[3])))
    end = place[3] if place[2] == place[0] else place[1]
    return Occurrence(symbol, place[0] + 1, place[1], end, bool(roles & _DEFINITION), extent)


def _range(message: Any, prefix: str) -> tuple[int, int, int, int] | None:
    """From the list of numbers that older indexers write, or from the typed fields that replace it."""
    numbers = getattr(message, f"{prefix}range")[:]
    if not numbers and message.HasField(f"{prefix}line"):
        line = getattr(message, f"{prefix}line")
        numbers = [line.line, line.start, line.end]
    elif not numbers and message.HasField(f"{prefix}lines"):
        numbers = [getattr(getattr(message, f"{prefix}lines"), name) for name in _POSITIONS]
    if len(numbers) not in (3, 4) or min(numbers) < 0:
        return None
    return numbers[0], numbers[1], numbers[0] if len(numbers) == 3 else numbers[2], numbers[-1]
