"""The links of a JSON Canvas: its file cards, its groups' backgrounds, and the links in its text cards."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from stilltrue.patterns import regex
from stilltrue.vault.markdown.link_syntax import Link, normal, text_links

_TOKEN = regex(r'"(?:[^"\\]++|\\.)*+"|[\[\]{},]')
_ESCAPE = regex(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_LINKING_KEYS = {"file": "file", "group": "background", "text": "text"}  # by the type of the node


def canvas_links(text: str) -> list[Link]:
    """A canvas that is not valid JSON has none."""
    try:
        nodes = json.loads(text.removeprefix("\ufeff"))["nodes"]
    except (ValueError, RecursionError, TypeError, KeyError):
        return []
    if not isinstance(nodes, list):
        return []
    strings = dict(_node_strings(text))
    line_ends = [found.start() for found in re.finditer("\n", text)]
    links = []
    for index, node in enumerate(nodes):
        name = _LINKING_KEYS.get(str(node.get("type"))) if isinstance(node, dict) else None
        if not name or not isinstance(node.get(name), str):
            continue
        key = ("nodes", index, name)
        spelling = _Spelling(strings[key])
        for link in _node_links(node, name):
            start, end = spelling.offset(link.start), spelling.offset(link.end)
            line = bisect_right(line_ends, start) + 1
            links.append(
                link._replace(
                    line=line, start=start, end=end, key=key, in_value=(link.start, link.end), quote='"'
                )
            )
    return links


def _node_links(node: dict[str, Any], name: str) -> Iterator[Link]:
    if name == "text":
        yield from text_links(node[name])
    elif node[name]:
        fragment = normal(str(node.get("subpath") or "").removeprefix("#"))
        yield Link(normal(node[name]), fragment, "canvas", True, 1, 0, len(node[name]))


def _node_strings(text: str) -> Iterator[tuple[tuple[str | int, ...], re.Match[str]]]:
    """The key path and place of each string that is a value three levels down, in valid JSON."""
    path: list[str | int] = []
    expects_key = False
    for token in _TOKEN.finditer(text):
        if token[0] in "[{":
            expects_key = token[0] == "{"
            path.append("" if expects_key else 0)
        elif token[0] in "]}":
            path.pop()
        elif token[0] == ",":
            expects_key = isinstance(path[-1], str)
            if isinstance(path[-1], int):
                path[-1] += 1
        elif expects_key:
            path[-1], expects_key = json.loads(token[0]), False
        elif len(path) == 3:
            yield tuple(path), token


class _Spelling:
    """Takes offsets in a JSON string's value to offsets in the file."""

    def __init__(self, string: re.Match[str]) -> None:
        self.in_value, self.shifts = [0], [string.start() + 1]
        for escape in _ESCAPE.finditer(string.string, string.start(), string.end()):
            self.shifts.append(self.shifts[-1] + len(escape[0]) - 1)
            self.in_value.append(escape.end() - self.shifts[-1])

    def offset(self, in_value: int) -> int:
        return in_value + self.shifts[bisect_right(self.in_value, in_value) - 1]
