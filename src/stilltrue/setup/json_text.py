"""Change one value in a JSON file's text, and leave every other character where it is."""

import json
import re
from typing import Any, NamedTuple

from stilltrue.patterns import regex

KeyPath = tuple[str | int, ...]

_DECODER = json.JSONDecoder()
_BLANK = regex(r"[\ufeff \t\r\n]*")


class _Member(NamedTuple):
    key: str | int
    start: int  # of its key, in an object
    value_start: int
    end: int


def read_json(text: str) -> Any:
    return json.loads(text.removeprefix("\ufeff"))


def value_at(document: Any, path: KeyPath) -> Any:
    """None where there is none."""
    for key in path:
        if isinstance(document, list) and isinstance(key, int) and key < len(document):
            document = document[key]
        else:
            document = document.get(key) if isinstance(document, dict) else None
    return document


def items_at(document: Any, path: KeyPath) -> list[Any]:
    """Return the list at this path, or an empty one where there is something else."""
    value = value_at(document, path)
    return value if isinstance(value, list) else []


def with_value(text: str, path: KeyPath, value: Any) -> str:
    """Replace the value, or add it at the end of its container, which is made if need be."""
    document = read_json(text)
    if value_at(document, path) == value:
        return text
    *parent, key = path
    if value_at(document, tuple(parent)) is None:
        return with_value(text, tuple(parent), [value] if isinstance(key, int) else {key: value})
    opening = _start_of(text, tuple(parent))
    members, closing = _members(text, opening)
    if found := _named(members, key):
        written = _written(text, value, _line_break(text, found.start))
        return text[: found.value_start] + written + text[found.end :]
    label = "" if isinstance(key, int) else f"{json.dumps(key)}: "
    if members:
        last = members[-1]
        line_break = _line_break(text, last.start)
        added = f",{line_break or ' '}{label}{_written(text, value, line_break)}"
        return text[: last.end] + added + text[last.end :]
    if parent and "\n" not in text.strip():
        return text[: opening + 1] + label + _written(text, value, "") + text[closing:]
    line = text[text.rfind("\n", 0, opening) + 1 :]
    outer = _line_end(text) + line[: len(line) - len(line.lstrip(" \t"))]
    inner = outer + _indent(text)
    return text[: opening + 1] + inner + label + _written(text, value, inner) + outer + text[closing:]


def without_value(text: str, path: KeyPath) -> str:
    """Remove the value, and each container that held nothing else."""
    opening = _start_of(text, path[:-1])
    members, closing = _members(text, opening)
    if len(members) == 1:
        return without_value(text, path[:-1]) if path[:-1] else text[: opening + 1] + text[closing:]
    found = _named(members, path[-1])
    if found is None:
        return text
    if index := members.index(found):
        return text[: members[index - 1].end] + text[found.end :]
    return text[: found.start] + text[members[1].start :]


def _start_of(text: str, path: KeyPath) -> int:
    position = _after_blank(text, 0)
    for key in path:
        member = _named(_members(text, position)[0], key)
        if member is None:
            raise KeyError(path)
        position = member.value_start
    return position


def _named(members: list[_Member], key: str | int) -> _Member | None:
    """Of a repeated key the last counts."""
    return next((member for member in reversed(members) if member.key == key), None)


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """Those of the object or array that opens here, and where it closes."""
    members: list[_Member] = []
    position = _after_blank(text, opening + 1)
    while text[position] not in "]}":
        key, value_start = len(members), position
        if text[opening] == "{":
            key, key_end = _DECODER.raw_decode(text, position)
            value_start = _after_blank(text, text.index(":", key_end) + 1)
        end = _DECODER.raw_decode(text, value_start)[1]
        members.append(_Member(key, position, value_start, end))
        position = _after_blank(text, end)
        if text[position] == ",":
            position = _after_blank(text, position + 1)
    return members, position


def _after_blank(text: str, position: int) -> int:
    blank = _BLANK.match(text, position)
    return blank.end() if blank else position


def _line_break(text: str, position: int) -> str:
    """The line end and indentation before a member, or "" if it shares its line."""
    before = text[text.rfind("\n", 0, position) + 1 : position]
    return "" if before.strip() else _line_end(text) + before


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _indent(text: str) -> str:
    first = re.search(r"\n([ \t]+)\S", text)
    return first[1] if first else "  "


def _written(text: str, value: Any, line_break: str) -> str:
    indent = _indent(text) if line_break else None
    return json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", line_break)
