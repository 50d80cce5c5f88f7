"""TOML. No parser gives positions, so each statement is parsed alone."""

import re
from collections.abc import Iterator
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from stilltrue.codebase.symbols.formats.keys import Member, Span, Value, of_documents, refuse_depth
from stilltrue.codebase.symbols.symbol import Definitions
from stilltrue.errors import TextError
from stilltrue.patterns import regex

_TOKEN = regex(
    r'"""(?:\\.|[^\\])*?"{3,5}|' r"'''.*?'{3,5}|" r'"(?:\\.|[^"\\\n])*+"|' r"'[^'\n]*+'|#[^\n]*+|[\[\]{}\n]",
    re.DOTALL,
)


def read(text: str) -> Definitions:
    root = table = Value("table")
    headed: list[Member] = []  # the tables that the last header named
    for statement, span in _statements(text):
        try:
            found = tomlkit.parse(statement).unwrap()
        except TOMLKitError as error:
            raise TextError(f"line {span[0]} is not valid TOML") from error
        if statement.lstrip().startswith("["):
            headed = list(_opened(root, found, span))
            table = headed[-1].value
        else:
            _fill(table, found, span)
            for member in headed:
                member.spans[-1] = member.spans[-1][0], span[1]
    return of_documents([root])


def _statements(text: str) -> Iterator[tuple[str, Span]]:
    depth, start, line = 0, 0, 1
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        refuse_depth(depth)
        if token[0] == "\n" and (depth <= 0 or token.end() == len(text)):
            statement, start = text[start : token.end()], token.end()
            first, line = line, line + statement.count("\n")
            if statement.strip()[:1] not in ("", "#"):
                yield statement, (first, line - 1)


def _opened(table: Value, header: dict[str, Any], span: Span) -> Iterator[Member]:
    """Through an array of tables, a header leads to the last of them."""
    while header:
        [(key, inner)] = header.items()
        is_item = isinstance(inner, list)
        member = table.members.setdefault(key, Member(Value("list" if is_item else "table"), []))
        member.spans.append(span)
        yield member
        if member.value.content == "list":
            items = member.value.members
            member = items.setdefault(f"[{len(items) - (not is_item)}]", Member(Value("table"), []))
            member.spans.append(span)
            yield member
        table, header = member.value, {} if is_item else inner


def _fill(table: Value, found: dict[str, Any], span: Span) -> None:
    for key, plain in found.items():
        if isinstance(plain, list):
            content, inner = "list", {f"[{at}]": item for at, item in enumerate(plain)}
        elif isinstance(plain, dict):
            content, inner = "table", plain
        else:
            content, inner = (
                f"{type(plain).__name__} {str(plain).lower() if type(plain) is bool else plain}",
                {},
            )
        if key in table.members and content != "table":
            raise TextError(f"line {span[0]} sets `{key}` a second time")
        member = table.members.setdefault(key, Member(Value(content), []))
        member.spans.append(span)
        _fill(member.value, inner, span)
