"""JSON, with the comments and trailing commas that `tsconfig.json` and its like may have."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from stilltrue.codebase.symbols.formats.keys import Value, of_documents, refuse_depth
from stilltrue.codebase.symbols.symbol import Definitions
from stilltrue.errors import TextError
from stilltrue.patterns import regex

_TOKEN = regex(r'(\s++|//[^\n]*+|/\*.*?(?:\*/|\Z))|"(?:\\.|[^"\\\n])*+"?|[\w.+-]++|.', re.DOTALL)
_CLOSERS = {"{": "}", "[": "]"}


class _Token(NamedTuple):
    text: str
    line: int


def read(text: str) -> Definitions:
    tokens = _tokens(text)
    return of_documents([_value(token, tokens, 0)[0] for token in tokens if token.text])


def _tokens(text: str) -> Iterator[_Token]:
    """The last one is empty."""
    line = 1
    for found in _TOKEN.finditer(text):
        if found[1]:
            line += found[1].count("\n")
        else:
            yield _Token(found[0], line)
    yield _Token("", line - 1)


def _value(start: _Token, tokens: Iterator[_Token], depth: int) -> tuple[Value, int]:
    """With its last line."""
    refuse_depth(depth)
    if start.text not in _CLOSERS:
        return Value(_content(_scalar(start))), start.line
    found, closer = Value("table" if start.text == "{" else "list"), _CLOSERS[start.text]
    while (token := next(tokens)).text != closer:
        key, first = None, token.line
        if closer == "}":
            if not isinstance(key := _scalar(token), str) or next(tokens).text != ":":
                raise _invalid(token)
            token = next(tokens)
        value, last = _value(token, tokens, depth + 1)
        found.add(key, value, (first, last))
        if (token := next(tokens)).text == closer:
            break
        if token.text != ",":
            raise _invalid(token)
    return found, token.line


def _scalar(token: _Token) -> Any:
    try:
        return json.loads(token.text, strict=False)
    except ValueError as error:
        raise _invalid(token) from error


def _content(scalar: Any) -> str:
    """There is one type of number, so `1.0` is `1`."""
    if isinstance(scalar, bool):
        return f"bool {scalar}".lower()
    return "null" if scalar is None else repr(scalar).removesuffix(".0")


def _invalid(token: _Token) -> TextError:
    return TextError(f"line {token.line} is not valid JSON")
