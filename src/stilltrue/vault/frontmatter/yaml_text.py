"""New values as YAML text that every YAML reader takes the same way."""

import json
import re
from datetime import date
from typing import Any

from stilltrue.patterns import regex
from stilltrue.vault.frontmatter.yaml12 import plain_value

_PLAIN = regex(r"[^\W\d](?:[\w./@()<>+$!?&*'=~-]|(?<=\S)#|:(?=[\w:<(])|,(?= ?\w)| (?=[\w(<&]))*")
_DATE = regex(r"\d{4}-\d\d-\d\d")
_OLD_BOOLEANS = frozenset({"y", "n", "yes", "no", "on", "off"})
_UNPRINTABLE = regex("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]")


def inline(value: Any, style: str | None = None, in_flow: bool = False) -> str:
    """`value` on one line, in the quoting `style` where that can hold it."""
    if isinstance(value, dict):
        pairs = (f"{inline(key, in_flow=True)}: {inline(item, in_flow=True)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(inline(item, in_flow=True) for item in value) + "]"
    if isinstance(value, float):
        # YAML 1.1 wants a point before an exponent.
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value)).replace("inf", ".inf")
    if not isinstance(value, str):
        return json.dumps(value)
    if style == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    if style != '"' and _can_be_plain(value) and not (in_flow and re.search("[:?,]", value)):
        return value
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def needs_lines(value: Any) -> bool:
    return isinstance(value, dict | list) and bool(value)


def entry_lines(key: str | int, value: Any) -> list[str]:
    """One `key: value`, or one `- item` when the key is an index, in block style."""
    if isinstance(key, int):
        first, *rest = block_lines(value) if needs_lines(value) else [inline(value)]
        return [f"- {first}", *(f"  {line}" for line in rest)]
    if needs_lines(value):
        return [f"{inline(key)}:", *(f"  {line}" for line in block_lines(value))]
    return [f"{inline(key)}:" if value is None else f"{inline(key)}: {inline(value)}"]


def block_lines(collection: dict[str, Any] | list[Any]) -> list[str]:
    entries = collection.items() if isinstance(collection, dict) else enumerate(collection)
    return [line for key, value in entries for line in entry_lines(key, value)]


def _can_be_plain(text: str) -> bool:
    if _DATE.fullmatch(text):
        try:
            return bool(date.fromisoformat(text))
        except ValueError:
            return False
    return bool(_PLAIN.fullmatch(text)) and plain_value(text) == text and text.lower() not in _OLD_BOOLEANS
